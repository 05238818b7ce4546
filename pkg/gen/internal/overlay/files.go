package overlay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// files shows an fs.FS to Kustomize as if it were mounted at /, and inspects each file that Kustomize reads.
type files struct {
	// A build only reads, so the other methods are never called.
	filesys.FileSystem
	fsys fs.FS
	Options
	// root is the kustomization that is being built.
	root diag.Pos
	// omitted holds the parts that Partly has left out. loose is for a second try, if the rest fails without them.
	omitted []*Error
	loose   bool
	// lacksPatch is true if an omitted part may change the objects that remain.
	lacksPatch bool

	// contents holds each file that has been read and inspected.
	contents map[string][]byte
	// uses holds the fields of kustomizations that name each file, in lower case.
	uses map[string][]string
	// unreadable holds the files that are not YAML. Only a generator may read those.
	unreadable map[string]*Error
	docs       []*tree.Node
	patches    patches
	// settings has, by value, where the kustomizations set counts, images, labels and annotations.
	settings map[string]diag.Pos
	// refused stops the build. suspect explains a failure, but is no failure by itself.
	refused, suspect *Error
}

func newFiles(fsys fs.FS, dir string, options Options) *files {
	return &files{
		fsys: fsys, root: diag.Pos{File: dir}, Options: options, settings: map[string]diag.Pos{},
		contents: map[string][]byte{}, uses: map[string][]string{}, unreadable: map[string]*Error{},
		patches: patches{targets: map[string]*tree.Node{}, byName: map[string][]patch{}},
	}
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
	data, read := f.contents[name]
	if !read {
		var err error
		if data, err = f.load(name); err != nil {
			return nil, err
		}
		f.contents[name] = data
	}
	// What cannot be read here cannot be screened for remote references, nor for aliases that fill the memory.
	uses := f.uses[name]
	if failure := f.unreadable[name]; failure != nil && (len(uses) == 0 || slices.ContainsFunc(uses, readsYAML)) {
		f.refused = failure
	}
	if f.refused != nil {
		return nil, f.refused
	}
	return data, nil
}

func (f *files) load(name string) ([]byte, error) {
	data, err := fs.ReadFile(f.fsys, name)
	if err != nil {
		return nil, err
	}
	docs, syntax := parse(name, data)
	if syntax != nil {
		f.unreadable[name] = &Error{Pos: syntax.Pos, Message: syntax.Message}
	}
	isRoot := IsKustomization(name) && f.root.Line == 0
	if isRoot {
		f.root = diag.Pos{File: name, Line: 1, Column: 1}
	}
	if IsKustomization(name) && syntax == nil && len(docs) == 1 {
		return f.loadKustomization(name, data, docs[0], isRoot)
	}
	if _, isPatch := f.patches.targets[name]; isPatch && bytes.HasPrefix(data, []byte("[")) && !json.Valid(data) {
		f.suspect = &Error{Pos: diag.Pos{File: name, Line: 1, Column: 1}, Message: "Kustomize reads a patch that " +
			"starts with [ as JSON, which this is not: put its keys and strings in double quotes, or write a - list"}
	}
	for _, doc := range docs {
		f.inspect(name, doc, data)
	}
	return data, nil // ReadFile decides whether the file had to be YAML.
}

// loadKustomization returns the text that Kustomize gets to see.
func (f *files) loadKustomization(name string, data []byte, doc *tree.Node, isRoot bool) ([]byte, error) {
	changed := f.Partly && doc.Kind == tree.Map && f.omit(path.Dir(name), doc)
	f.inspect(name, doc, data)
	if changed {
		data = doc.JSON()
	}
	edits := &argocd.ApplicationSourceKustomize{}
	if isRoot && f.Edits != nil {
		edits = f.Edits
		f.inspect(name, tree.Encode(edits), nil)
		f.refused = cmp.Or(f.refused, clash(doc, edits))
	} else if !doc.Has("commonLabels") && !doc.Has("bases") {
		return data, nil
	}
	return edited(data, edits, func(component string) bool { return f.Exists(path.Join(path.Dir(name), component)) })
}

// inspect takes note of one document of a file, whose whole text is data.
func (f *files) inspect(name string, doc *tree.Node, data []byte) {
	switch {
	case IsKustomization(name):
		f.screen(path.Dir(name), doc, "", f.root)
		f.patches.addListed(path.Dir(name), doc, data)
		f.noteSettings(doc)
		f.docs = append(f.docs, generated(doc)...)
		for _, key := range []string{"resources", "bases", "components"} {
			for _, entry := range doc.Get(key).Children() {
				if entry.Pos.File != "" && !f.Exists(path.Join(path.Dir(name), entry.Text)) {
					f.suspect = &Error{Pos: entry.Pos, Message: fmt.Sprintf("%q does not exist", entry.Text)}
				}
			}
		}
	case doc.Str("apiVersion") == "builtin":
		f.screen(path.Dir(name), doc, "", doc.Pos)
	case strings.HasSuffix(doc.Str("kind"), "List") && doc.Get("items") != nil:
		for _, item := range doc.Get("items").Kids {
			f.inspect(name, item, data)
		}
	default:
		f.docs = append(f.docs, doc)
		f.patches.addFile(name, doc)
		if repeated := doc.RepeatedKeys(); len(repeated) > 0 {
			f.suspect = &Error{Pos: repeated[0].Pos, Message: fmt.Sprintf("the key %q is written twice", repeated[0].Key)}
		}
	}
}
