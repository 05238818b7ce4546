// Package cuemod finds the CUE module that a project belongs to. Several projects in one repository may share one.
package cuemod

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/mod/modfile"

	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/schema"
)

// Root returns the folder whose cue.mod serves a project: the nearest one, looking no higher than the root of the
// git repository. If there is none, it returns the project's own folder. Both paths are absolute.
func Root(project string) string {
	for dir := project; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cue.mod")); err == nil {
			return dir
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			return project
		}
	}
}

// Module is a CUE module.
type Module struct {
	Root string
	// Text is the content of module.cue, and Language the version of CUE that it names.
	Text     []byte
	Language string
	// InMemory is true if there is no module on disk.
	InMemory bool
	// HasSchema is true in fleetgen's own repository, where the schema is a package of the module and not a copy.
	HasSchema bool
}

// Read reads a project's module. A project that has none gets one, in memory only. Root is set even on an error.
func Read(project string) (Module, error) {
	m, file := Module{Root: Root(project)}, &modfile.File{}
	data, err := os.ReadFile(m.File())
	if err == nil {
		m.Text = tree.Text(data)
		file, err = modfile.ParseNonStrict(m.Text, Relative(project, m.File()))
	}
	switch {
	case err != nil && !errors.Is(err, os.ErrNotExist):
		return m, err
	case file.Module == "":
		m.Language, m.InMemory = cue.LanguageVersion(), true
		m.Text = fmt.Appendf(nil, "module: \"project.local\"\nlanguage: version: %q\n", m.Language)
	default:
		path, _, _ := strings.Cut(file.Module, "@")
		m.Language, m.HasSchema = file.Language.Version, path+"/schema" == schema.ImportPath
	}
	return m, nil
}

// File returns the path of module.cue.
func (m Module) File() string { return filepath.Join(m.Root, "cue.mod", "module.cue") }

// SchemaDir returns the folder in which CUE looks for the schema.
func (m Module) SchemaDir() string {
	if m.HasSchema {
		return filepath.Join(m.Root, "schema")
	}
	return filepath.Join(m.Root, "cue.mod", "pkg", schema.ImportPath)
}

// Relative names a file from the project's folder, with forward slashes.
func Relative(project, name string) string {
	if rel, err := filepath.Rel(project, name); err == nil && filepath.IsAbs(name) {
		return filepath.ToSlash(rel)
	}
	return name
}
