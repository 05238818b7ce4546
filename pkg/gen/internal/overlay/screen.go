package overlay

import (
	"errors"
	"path"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// screen refuses whatever in a kustomization would make Kustomize use the network or fill the memory, and notes
// which files it names. field is the name that n stands under. Kustomize ignores the case of field names.
func (f *files) screen(dir string, n *tree.Node, field string, pos diag.Pos) {
	if n.Pos.File != "" {
		pos = n.Pos
	}
	for _, kid := range n.Kids {
		if n.Kind == tree.Map {
			field = strings.ToLower(kid.Key)
		}
		f.screen(dir, kid, field, pos)
	}
	if n.Kind != tree.String {
		return
	}
	reference := n.Text
	switch field {
	case "patch", "patches", "jsonop":
		f.inlineYAML(n.Text, pos)
		return
	case "patchesstrategicmerge", "paths":
		f.inlineYAML(n.Text, pos)
	case "generators", "transformers", "validators":
		for _, doc := range f.inlineYAML(n.Text, pos) {
			if doc.Kind != tree.String {
				f.screen(dir, doc, "", pos)
			}
		}
	case "files":
		reference = withoutKey(n.Text)
	case "resources", "bases", "components", "crds", "configurations", "path", "env", "envs", "targetfilepath":
	default:
		return
	}
	if remote(reference) {
		f.refused = remoteError(pos, reference)
	}
	name := relative(path.Join(dir, reference))
	f.uses[name] = append(f.uses[name], field)
}

// inlineYAML parses YAML that a kustomization holds as a string, and refuses it if that fails.
func (f *files) inlineYAML(text string, pos diag.Pos) []*tree.Node {
	docs, syntax := parse("", []byte(text))
	if syntax != nil {
		f.refused = &Error{Pos: pos, Message: "the YAML in this string cannot be read: " + syntax.Message}
	}
	return docs
}

// parse reads JSON or YAML.
func parse(name string, data []byte) ([]*tree.Node, *tree.SyntaxError) {
	if docs, isJSON := tree.ParseJSON(name, data); isJSON {
		return docs, nil
	}
	docs, err := tree.ParseYAML(name, data)
	syntax, _ := errors.AsType[*tree.SyntaxError](err)
	return docs, syntax
}

// withoutKey returns the FILE of a generator's KEY=FILE.
func withoutKey(reference string) string {
	if _, file, keyed := strings.Cut(reference, "="); keyed && !remote(reference) {
		return file
	}
	return reference
}

// readsYAML is false for the fields of a generator, which takes a file's bytes as they are.
func readsYAML(field string) bool { return field != "files" && field != "env" && field != "envs" }

// remote reports whether Kustomize could take a reference for a URL or a git repository.
func remote(reference string) bool {
	first, _, _ := strings.Cut(strings.ToLower(reference), "/")
	if strings.ContainsAny(first, " \n{") {
		return strings.HasPrefix(first, "git::") || strings.Contains(strings.Fields(first + ".")[0], "@") // inline YAML
	}
	return first == "github.com" || strings.ContainsAny(first, ":@")
}
