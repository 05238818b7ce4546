package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// files shows an fs.FS to Kustomize as if it were mounted at /, and looks at all that is read.
type files struct {
	// A build only reads, so the other methods are never called.
	filesys.FileSystem
	fsys fs.FS
	// root is the kustomization that is being built.
	root diag.Pos
	docs []*tree.Node
	// refused stops the build. suspect only explains it, should it fail.
	refused, suspect *Error
}

func relative(name string) string {
	return cmp.Or(strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(name)), "/"), ".")
}

func (f *files) Exists(name string) bool {
	_, err := fs.Stat(f.fsys, relative(name))
	return err == nil
}

func (f *files) IsDir(name string) bool {
	info, err := fs.Stat(f.fsys, relative(name))
	return err == nil && info.IsDir()
}

func (f *files) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	info, err := fs.Stat(f.fsys, relative(name))
	if err != nil {
		return "", "", err
	}
	abs := filepath.FromSlash(path.Join("/", relative(name)))
	if info.IsDir() {
		return filesys.ConfirmedDir(abs), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(abs)), filepath.Base(abs), nil
}

func (f *files) ReadFile(name string) ([]byte, error) {
	name = relative(name)
	data, err := fs.ReadFile(f.fsys, name)
	if err != nil {
		return nil, err
	}
	docs, err := tree.ParseYAML(name, data)
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		// What cannot be read here cannot be screened for remote references either.
		if IsKustomization(name) || strings.Contains(string(data), "builtin") && strings.Contains(string(data), "apiVersion") {
			f.refused = &Error{syntax.Pos, syntax.Message}
		} else if slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			f.suspect = &Error{syntax.Pos, syntax.Message}
		}
	}
	if IsKustomization(name) && f.root.Line == 0 {
		f.root = diag.Pos{File: name, Line: 1, Column: 1}
	}
	for _, doc := range docs {
		f.inspect(name, doc)
	}
	if f.refused != nil {
		return nil, f.refused
	}
	return data, nil
}

func (f *files) inspect(name string, doc *tree.Node) {
	switch {
	case IsKustomization(name):
		f.screen(doc, "", doc.Pos)
		for _, key := range []string{"resources", "bases", "components"} {
			for _, entry := range doc.Get(key).Children() {
				if !f.Exists(path.Join(path.Dir(name), entry.Text)) {
					f.suspect = &Error{entry.Pos, fmt.Sprintf("%q does not exist", entry.Text)}
				}
			}
		}
	case doc.Str("apiVersion") == "builtin":
		f.screen(doc, "", doc.Pos)
	case strings.HasSuffix(doc.Str("kind"), "List") && doc.Get("items") != nil:
		for _, item := range doc.Get("items").Kids {
			f.inspect(name, item)
		}
	default:
		f.docs = append(f.docs, doc)
		if repeated := doc.RepeatedKeys(); len(repeated) > 0 {
			f.suspect = &Error{repeated[0].Pos, fmt.Sprintf("the key %q is written twice", repeated[0].Key)}
		}
	}
}

// screen refuses whatever would make Kustomize fetch or run something. field is the
// name that n stands under, and Kustomize reads field names without regard to case.
func (f *files) screen(n *tree.Node, field string, pos diag.Pos) {
	if n.Pos.File != "" {
		pos = n.Pos
	}
	for _, kid := range n.Kids {
		if n.Kind == tree.Map {
			field = strings.ToLower(kid.Key)
		}
		f.screen(kid, field, pos)
	}
	if n.Kind != tree.String {
		return
	}
	reference := n.Text
	switch field {
	case "generators", "transformers", "validators":
		inline, _ := tree.ParseYAML("", []byte(n.Text))
		for _, doc := range inline {
			if doc.Kind != tree.String {
				f.screen(doc, "", pos)
			}
		}
	case "files":
		if _, file, keyed := strings.Cut(n.Text, "="); keyed && !remote(n.Text) {
			reference = file
		}
	case "resources", "bases", "components", "crds", "configurations", "patchesstrategicmerge",
		"path", "paths", "env", "envs", "targetfilepath":
	default:
		return
	}
	if remote(reference) {
		f.refused = &Error{pos, fmt.Sprintf("%q is remote, and fleetgen does not use the network", reference)}
	}
}

// remote reports whether Kustomize could take a reference for a URL or a git repository.
func remote(reference string) bool {
	first, _, _ := strings.Cut(strings.ToLower(reference), "/")
	if strings.ContainsAny(first, " \n{") {
		return strings.HasPrefix(first, "git::") || strings.Contains(strings.Fields(first + ".")[0], "@") // inline YAML
	}
	return first == "github.com" || strings.ContainsAny(first, ":@")
}
