package appset

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

func (e *expander) git(g *argocd.GitGenerator, at tree.Path) ([]element, *Problem) {
	if len(g.Directories)+len(g.Files) == 0 {
		return nil, &Problem{Path: at, Message: "a git generator needs directories or files", Remedy: "add one of them"}
	}
	var fsys fs.FS
	if e.checkout != nil {
		fsys = e.checkout(g)
	}
	if fsys == nil {
		return e.gitExample(g), nil
	}
	names := Matches(fsys, g)
	if len(names) == 0 {
		e.unmatched = at
	}
	var all []element
	for _, name := range names {
		found := []parameters{{}}
		if len(g.Directories) == 0 {
			e.result.Files = append(e.result.Files, name)
			var err error
			if found, err = readParameters(fsys, name); err != nil {
				return nil, &Problem{
					Path: at.To("files"), Message: fmt.Sprintf("%s gives no parameters: %v", name, err),
					Remedy: "make it a struct or a list of structs, or narrow the pattern, in which * also matches /",
				}
			}
		}
		for _, params := range found {
			if !e.goTemplate() {
				params = flatten(params)
			}
			e.addPath(g, params, name)
			if err := e.addValues(g.Values, params); err != nil {
				return nil, cannotRender(at.To("values"), err)
			}
			all = append(all, element{values: params})
		}
	}
	return all, nil
}

// gitExample stands for a repository that is not at hand. Its files may hold any parameter.
func (e *expander) gitExample(g *argocd.GitGenerator) []element {
	var names []string
	if len(g.Directories) == 0 {
		names = []string{anyName}
	}
	example := e.example(names, g.Values)
	const deepPath = 16
	e.addPath(g, example[0].values, strings.Repeat("<path>/", deepPath)+"<name>")
	return example
}

// Matches lists the folders or the files that a git generator selects, in order.
func Matches(fsys fs.FS, g *argocd.GitGenerator) []string {
	items, find := g.Directories, findFolders
	if len(items) == 0 {
		items, find = g.Files, findFiles
	}
	// An exclusion wins, wherever it stands in the list.
	excluded := map[string]bool{}
	for _, item := range items {
		for _, name := range find(fsys, item.Path) {
			excluded[name] = excluded[name] || item.Exclude
		}
	}
	maps.DeleteFunc(excluded, func(_ string, is bool) bool { return is })
	return slices.Sorted(maps.Keys(excluded))
}

// findFolders leaves out hidden folders, as Argo CD does.
func findFolders(fsys fs.FS, pattern string) []string {
	names, _ := fs.Glob(fsys, pattern) // a malformed pattern matches nothing
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := fs.Stat(fsys, name)
		return err != nil || !info.IsDir() || strings.Contains("/"+name, "/.")
	})
}

// findFiles matches as git ls-files does: * also matches /, and a folder stands for every file below it.
func findFiles(fsys fs.FS, pattern string) []string {
	pattern = path.Clean(pattern)
	start, wildcard := pattern, strings.IndexAny(pattern, "*?[")
	if wildcard >= 0 {
		start = path.Dir(pattern[:wildcard] + "x")
	}
	var names []string
	_ = fs.WalkDir(fsys, start, func(name string, entry fs.DirEntry, _ error) error { // an unreadable folder is empty
		switch {
		case entry == nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular() && (wildcard < 0 || argocd.Match(pattern, name)):
			names = append(names, name)
		}
		return nil
	})
	return names
}

func readParameters(fsys fs.FS, name string) ([]parameters, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	one := parameters{}
	if yaml.Unmarshal(data, &one) == nil {
		return []parameters{combine(one, nil)}, nil
	}
	var many []parameters
	err = yaml.Unmarshal(data, &many)
	for i := range many {
		many[i] = combine(many[i], nil) // a null item becomes an empty struct
	}
	return many, err
}

// addPath adds the parameters that describe a folder, or a file and its folder.
func (e *expander) addPath(g *argocd.GitGenerator, params parameters, name string) {
	prefix := []string{"path"}
	if g.PathParamPrefix != "" {
		prefix = []string{g.PathParamPrefix, "path"}
	}
	put := func(key string, value any) { e.put(params, append(prefix, key), value) }
	folder := name
	if len(g.Directories) == 0 {
		folder = path.Dir(name)
		put("filename", path.Base(name))
		put("filenameNormalized", normalize(path.Base(name)))
	}
	put("basename", path.Base(folder))
	put("basenameNormalized", normalize(path.Base(folder)))
	if e.goTemplate() {
		put("path", folder)
		put("segments", strings.Split(folder, "/"))
		return
	}
	e.put(params, prefix, folder)
	for i, segment := range strings.Split(folder, "/") {
		params[fmt.Sprintf("%s[%d]", strings.Join(prefix, "."), i)] = segment
	}
}

// addValues adds a generator's own values, which may use its other parameters but not each other.
func (e *expander) addValues(values map[string]string, params parameters) error {
	added := parameters{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text, err := e.render(values[key], params)
		if err != nil {
			return err
		}
		e.put(added, []string{"values", key}, text)
	}
	maps.Copy(params, added)
	return nil
}
