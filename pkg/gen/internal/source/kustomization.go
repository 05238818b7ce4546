package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// build builds each listed kustomization that no other one uses. It also
// returns the absolute paths of the files that need no reading of their own.
func (l *listing) build() (in *Input, used map[string]bool) {
	var builds []*disk
	// included holds what another kustomization reads, and sound what a build that worked has read.
	used, included, sound := map[string]bool{}, map[string]bool{}, map[string]bool{}
	// Working in batches saves building most bases on their own, and is the same from run to run.
	for paths := range slices.Chunk(l.kustomizations, 8) {
		var batch []*disk
		for _, path := range paths {
			if !included[l.Abs(path)] {
				batch = append(batch, newDisk(l.Options, path))
			}
		}
		parallel.Each(len(batch), func(i int) { batch[i].build() })
		for _, d := range batch {
			for file := range d.read {
				used[file], included[file], sound[file] = true, included[file] || file != d.file, sound[file] || d.failure == nil
			}
		}
		builds = append(builds, batch...)
	}
	in, failed := &Input{}, map[string]bool{}
	for _, d := range builds {
		// A Component, for one, fails when it is built alone, since it has nothing to patch.
		if failed[d.dir] = !sound[d.file]; failed[d.dir] {
			in.Findings = append(in.Findings, d.failure...)
		}
		if !included[d.file] {
			in.Sources = append(in.Sources, Source{Path: d.dir, Kustomized: true, Objects: d.objects})
		}
	}
	for _, file := range l.files {
		if failed[file.beside] {
			used[l.Abs(file.path)] = true // what the build would have used cannot be told
		}
	}
	return in, used
}

// disk is the whole file system, as one kustomization sees it: its bases may be anywhere.
type disk struct {
	fs.FS
	Options
	// root is where FS starts, file the kustomization's absolute path, and dir its folder as the user named it.
	root, file, dir string

	read    map[string]bool
	objects []*manifest.Object
	failure diag.Findings
}

func newDisk(options Options, path string) *disk {
	file := options.Abs(path)
	root := filepath.VolumeName(file) + string(filepath.Separator)
	return &disk{FS: os.DirFS(root), Options: options, root: root, file: file, dir: filepath.Dir(path), read: map[string]bool{}}
}

// Stat implements fs.StatFS.
func (d *disk) Stat(name string) (fs.FileInfo, error) { return fs.Stat(d.FS, name) }

// ReadFile implements fs.ReadFileFS.
func (d *disk) ReadFile(name string) ([]byte, error) {
	info, err := d.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, fs.ErrNotExist)
	}
	d.read[filepath.Join(d.root, name)] = true
	if info.Size() > d.MaxBytes {
		d.failure = diag.Findings{tooLarge(d.display(name), d.MaxBytes)}
		return nil, fs.ErrInvalid
	}
	return fs.ReadFile(d.FS, name)
}

// display names a file of FS by the way to it from the kustomization's folder.
func (d *disk) display(name string) string {
	path, err := filepath.Rel(filepath.Dir(d.file), filepath.Join(d.root, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(filepath.Join(d.dir, path))
}

func (d *disk) build() {
	objects, err := overlay.Build(d, filepath.ToSlash(strings.TrimPrefix(filepath.Dir(d.file), d.root)))
	if failure, ok := errors.AsType[*overlay.Error](err); ok && d.failure == nil {
		failure.Pos.File = d.display(failure.Pos.File)
		d.failure = diag.Findings{ruleKustomization.At(failure.Pos, "", failure.Message)}
	}
	names := map[string]string{}
	for _, o := range objects {
		o.Node.Walk(func(n *tree.Node) bool {
			if names[n.Pos.File] == "" {
				names[n.Pos.File] = d.display(n.Pos.File)
			}
			n.Pos.File = names[n.Pos.File]
			return true
		})
	}
	d.objects = objects
}
