// Package source reads Kubernetes objects from files, folders, kustomizations and standard input.
package source

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
)

// Options say how paths are read as manifests.
type Options struct {
	// Dir is what relative paths start from. Positions name files as the paths do.
	Dir string
	// Stdin is read for the path "-".
	Stdin io.Reader
	// MaxBytes limits each file.
	MaxBytes int64
}

// Input is the objects under some paths.
type Input struct {
	Sources []Source
	// Findings are about what could not be read as objects.
	Findings diag.Findings
}

// Source is one file, or one kustomization's folder.
type Source struct {
	Path       string
	Kustomized bool
	Objects    []*manifest.Object
}

// Objects returns every object, in order.
func (in *Input) Objects() []*manifest.Object {
	var all []*manifest.Object
	for _, source := range in.Sources {
		all = append(all, source.Objects...)
	}
	return all
}

// Read reads files, folders, kustomizations and stdin. A kustomization is built, and
// what it uses, be that a file or another kustomization, is not read again on its own.
// Content that is wrong gives findings; the error is for a path that cannot be read.
func Read(options Options, paths ...string) (*Input, error) {
	l := &listing{Options: options, seen: map[string]bool{}}
	for _, path := range paths {
		if err := l.add(filepath.Clean(path), true, ""); err != nil {
			return nil, err
		}
	}
	in, used := l.build()
	files := slices.DeleteFunc(l.files, func(f listed) bool { return used[l.Abs(f.path)] })
	sources, findings := make([]Source, len(files)), make([]diag.Findings, len(files))
	errs := make([]error, len(files))
	parallel.Each(len(files), func(i int) {
		sources[i].Path = files[i].path
		sources[i].Objects, findings[i], errs[i] = l.read(files[i])
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	in.Sources = append(in.Sources, sources...)
	in.Findings = append(in.Findings, slices.Concat(findings...)...)
	return in, nil
}

// listing is the files and kustomizations under some paths.
type listing struct {
	Options
	files          []listed
	kustomizations []string
	seen           map[string]bool
}

type listed struct {
	path string
	// named is true for a file that was given by its own path, and false for one found in a folder.
	named bool
	// beside is the kustomization in whose folder it was found, if any.
	beside string
}

// Stdin is the path that stands for standard input.
const Stdin = "-"

const stdinName = "<stdin>"

// Abs returns the absolute form of a path that was given to Read.
func (o Options) Abs(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.Dir, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// first reports whether a path has not been listed yet, under this name or another.
func (l *listing) first(actual string) bool {
	seen := l.seen[actual]
	l.seen[actual] = true
	return !seen
}

func (l *listing) add(path string, named bool, beside string) error {
	if path == Stdin {
		if l.first(Stdin) {
			l.files = append(l.files, listed{path: Stdin, named: true})
		}
		return nil
	}
	info, err := os.Stat(l.Abs(path))
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err == nil && info.IsDir():
		return l.addFolder(path, beside)
	case !named && !overlay.IsKustomization(filepath.Base(path)) && extension != ".yaml" && extension != ".yml" && extension != ".json":
	case err != nil:
		return pathError(path, err)
	case !l.first(l.Abs(path)):
	case overlay.IsKustomization(filepath.Base(path)):
		l.kustomizations = append(l.kustomizations, path)
	case named || info.Mode().IsRegular():
		l.files = append(l.files, listed{path, named, beside})
	}
	return nil
}

func (l *listing) addFolder(dir, beside string) error {
	actual, err := filepath.EvalSymlinks(l.Abs(dir))
	if err != nil || !l.first(actual) {
		return pathError(dir, err)
	}
	entries, err := os.ReadDir(actual)
	if err != nil {
		return pathError(dir, err)
	}
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return overlay.IsKustomization(entry.Name()) }) {
		beside = dir
	}
	for _, entry := range entries {
		// The settings of a generated folder are patches, not manifests.
		if name := entry.Name(); !strings.HasPrefix(name, ".") && (name != "argocd-settings" || !outdir.IsGenerated(actual)) {
			if err := l.add(filepath.Join(dir, name), false, beside); err != nil {
				return err
			}
		}
	}
	return nil
}

// pathError names the path as the user knows it.
func pathError(path string, err error) error {
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		return &os.PathError{Op: "read", Path: path, Err: cause.Err}
	}
	return err
}

func (l *listing) read(file listed) ([]*manifest.Object, diag.Findings, error) {
	name, from := filepath.ToSlash(file.path), l.Stdin
	if file.path != Stdin {
		opened, err := os.Open(l.Abs(file.path))
		if err != nil {
			return nil, nil, pathError(file.path, err)
		}
		defer opened.Close()
		from = opened
	} else if name = stdinName; from == nil {
		return nil, nil, errors.New("standard input cannot be read here")
	}
	start := diag.Pos{File: name, Line: 1, Column: 1}
	if file.beside != "" {
		return nil, diag.Findings{NotChecked.At(start, "", "no kustomization uses this file").
			WithRemedy("list it in the kustomization, or validate it by its own path")}, nil
	}
	data, err := io.ReadAll(io.LimitReader(from, l.MaxBytes+1))
	if err != nil {
		return nil, nil, pathError(file.path, err)
	}
	if int64(len(data)) > l.MaxBytes {
		return nil, diag.Findings{tooLarge(name, l.MaxBytes)}, nil
	}
	objects, findings := Parse(name, data)
	if !file.named && len(findings) == 0 && len(objects) > 0 && !slices.ContainsFunc(objects, resemblesManifest) {
		return nil, diag.Findings{NotChecked.At(start, "", "the file holds no Kubernetes objects")}, nil
	}
	return objects, findings, nil
}

func resemblesManifest(o *manifest.Object) bool {
	return o.Kind != "" || o.Node.Get("metadata") != nil || o.Node.Get("spec") != nil
}
