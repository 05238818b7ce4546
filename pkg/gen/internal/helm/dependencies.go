package helm

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// metadata returns the content of a chart's Chart.yaml, or of another of its files. Helm reports one that is broken.
func (c Chart) metadata(dir, name string) *tree.Node {
	file := filepath.Join(dir, name)
	data, _ := c.read(file)
	if docs, _ := tree.ParseYAML(c.display(file), data); len(docs) > 0 {
		return docs[0]
	}
	return nil
}

// IsLibrary reports whether the chart only holds templates for other charts.
func (c Chart) IsLibrary() bool { return c.metadata(c.Dir, ChartFile).Str("type") == "library" }

// unpackaged returns the dependencies of the chart in dir that its charts/ folder lacks.
func (c Chart) unpackaged(dir string) []*tree.Node {
	entries, _ := os.ReadDir(filepath.Join(dir, "charts"))
	dependencies := slices.Concat(c.metadata(dir, ChartFile).Get("dependencies").Children(),
		c.metadata(dir, "requirements.yaml").Get("dependencies").Children())
	return slices.DeleteFunc(dependencies, func(dependency *tree.Node) bool {
		name := dependency.Str("name")
		archive := regexp.MustCompile(`^` + regexp.QuoteMeta(name) + `-v?\d.*\.tgz$`)
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return archive.MatchString(entry.Name()) ||
				c.metadata(filepath.Join(dir, "charts", entry.Name()), ChartFile).Str("name") == name
		})
	})
}

// complete does what `helm dependency build` would, as far as that needs no network, on a copy of the chart.
// It returns the folder to render, and the dependencies that are not the real ones.
func (c Chart) complete(scratch string) (dir string, missing []*tree.Node, err error) {
	if len(c.unpackaged(c.Dir)) == 0 {
		return c.Dir, nil, nil
	}
	dir = filepath.Join(scratch, "chart")
	missing, err = c.assemble(c.Dir, dir, nil)
	return dir, missing, err
}

// assemble copies a chart and its dependencies. The charts in via are those that led to this one.
func (c Chart) assemble(from, to string, via []string) (missing []*tree.Node, err error) {
	if err := copyChart(from, to); err != nil {
		return nil, err
	}
	via = append(via, from)
	for i, dependency := range c.unpackaged(from) {
		name, into := dependency.Str("name"), filepath.Join(to, "charts", "dependency-"+strconv.Itoa(i))
		path, local := strings.CutPrefix(dependency.Str("repository"), "file://")
		if !local {
			// A repository of charts often publishes its own library, and depends on the published copy.
			missing, path = append(missing, dependency), filepath.Join("..", name)
		}
		dir := filepath.Join(from, path)
		found := c.metadata(dir, ChartFile)
		var more []*tree.Node
		switch {
		case slices.Contains(via, dir) && local, found == nil && local:
			return nil, &Error{Pos: dependency.Pos, Message: fmt.Sprintf("%q is no chart that this one can use", path)}
		case local, found.Str("type") == "library" && !slices.Contains(via, dir):
			more, err = c.assemble(dir, into, via)
		default:
			if err = os.MkdirAll(into, 0o700); err == nil {
				empty := fmt.Appendf(nil, "{apiVersion: v2, name: %q, version: 0.0.0}", name)
				err = os.WriteFile(filepath.Join(into, ChartFile), empty, 0o600)
			}
		}
		if err != nil {
			return nil, err
		}
		missing = append(missing, more...)
	}
	return missing, nil
}

// copyChart copies a folder without its git history. A link in the copy leads to the original link.
func copyChart(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		case entry.Type()&fs.ModeSymlink != 0:
			return os.Symlink(filepath.Join(from, name), filepath.Join(to, name))
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o600)
	})
}

// builtInDraft matches the JSON Schema drafts that Helm knows without downloading them.
var builtInDraft = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?$`)

// mayFetchSchemas reports whether checking the values could make Helm download a schema. It is true where that
// cannot be seen, as for a packed subchart.
func mayFetchSchemas(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, "values.schema.json"))
	docs, isJSON := tree.ParseJSON("", data)
	fetches := err == nil && !isJSON
	for _, doc := range docs {
		doc.Walk(func(n *tree.Node) bool {
			isReference := n.Key == "$ref" || n.Key == "$dynamicRef" || n.Key == "$recursiveRef"
			fetches = fetches || n.Kind == tree.String &&
				(isReference && !strings.HasPrefix(n.Text, "#") || n.Key == "$schema" && !builtInDraft.MatchString(n.Text))
			return !fetches
		})
	}
	subcharts, _ := os.ReadDir(filepath.Join(dir, "charts"))
	return fetches || slices.ContainsFunc(subcharts, func(entry fs.DirEntry) bool {
		return !entry.IsDir() || mayFetchSchemas(filepath.Join(dir, "charts", entry.Name()))
	})
}
