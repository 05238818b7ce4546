// Package source reads Kubernetes objects from files, folders, kustomizations, charts and standard input.
package source

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options say how paths are read as manifests.
type Options struct {
	// Dir is what relative paths start from. Positions name files as the paths do.
	Dir string
	// Stdin is read for the path "-".
	Stdin io.Reader
	// MaxBytes limits each file.
	MaxBytes int64
	// Exclude holds patterns for the files and folders to pass over. Each is matched against the path and the name.
	Exclude []string
	// Everything reads all that can be read of a repository. It includes the files that lie below a kustomization
	// which does not use them, leaves out what git ignores or SOPS has encrypted, and only warns of a part that
	// cannot be built here.
	Everything bool
	// Ignored holds the absolute paths that git ignores. With Everything, Read adds to it, and it must not be nil.
	Ignored map[string]bool
	// Kubernetes is the version that charts are rendered for. Empty means the default.
	Kubernetes string
	// Built, if set, is called with each kustomization as soon as that is built, from several goroutines. The function
	// may free the objects that it has dealt with.
	Built func(*Source)
}

// Input is the objects under some paths.
type Input struct {
	Sources []Source
	// Charts are not rendered yet, since their values may come from an Application among the Sources.
	Charts []Source
	// Ignored counts the files and folders that were passed over because git ignores them.
	Ignored int
	// Findings holds those of every source.
	Findings diag.Findings
}

// Source is one file, or the folder of one kustomization or chart.
type Source struct {
	Path              string
	Kustomized, Chart bool
	// Guessed is true for a chart that may really be installed with more values than it was rendered with.
	Guessed bool
	// PassedOver is the reason why a file holds nothing to check, or "".
	PassedOver string
	// File is the absolute path of the file, kustomization or Chart.yaml. Uses has those of all that a build read.
	File string
	Uses []string
	// Within is the folder, among the given paths, in which the source was found. It is empty for a named file.
	Within  string
	Objects []*manifest.Object
	// Findings are about what could not be read as objects.
	Findings diag.Findings
	// Unused is true for a file that lies below a kustomization which does not use it.
	Unused bool

	// failed is true for a kustomization of which nothing could be built.
	failed bool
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
		if err := l.add(listed{path: filepath.Clean(path), named: true}); err != nil {
			return nil, err
		}
	}
	built, used := l.build()
	files := slices.DeleteFunc(l.files, func(f listed) bool { return used[l.Abs(f.path)] })
	sources, errs := make([]Source, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) { sources[i], errs[i] = l.read(files[i]) })
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	in := &Input{Sources: append(built, sources...), Charts: l.charts, Ignored: l.ignored}
	for _, source := range in.Sources {
		in.Findings = append(in.Findings, source.Findings...)
	}
	return in, nil
}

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
