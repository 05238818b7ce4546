package gen

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/validate"
	"fleetgen/pkg/gen/tree"
)

// build builds each listed kustomization that no other one uses. It also
// returns the absolute paths of the files that need no reading of their own.
func (l *listing) build() (in *input, used map[string]bool) {
	in, used = &input{}, map[string]bool{}
	included, sound := map[string]bool{}, map[string]bool{}
	var built []string
	var findings []diag.Findings
	for _, path := range l.kustomizations {
		if included[l.abs(path)] {
			continue
		}
		disk := newDisk(l.inputOptions, filepath.Dir(path))
		source, failure := disk.build()
		for file := range disk.read {
			used[file] = true
			included[file] = included[file] || file != l.abs(path)
			sound[file] = sound[file] || failure == nil
		}
		// What a failed build would have used cannot be told.
		for _, file := range l.files {
			if failure != nil && file.beside == source.Path {
				used[l.abs(file.path)] = true
			}
		}
		built, in.Sources, findings = append(built, path), append(in.Sources, source), append(findings, failure)
	}
	// A base may have been built before its overlay. Its own failure does not count if that
	// overlay builds: a Component, for one, has nothing to patch when it is built alone.
	for i, path := range slices.Backward(built) {
		if !sound[l.abs(path)] {
			in.Findings = append(in.Findings, findings[i]...)
		}
		if included[l.abs(path)] {
			in.Sources = slices.Delete(in.Sources, i, i+1)
		}
	}
	return in, used
}

// disk is the whole file system, as one kustomization sees it: its bases may be anywhere.
type disk struct {
	fs.FS
	inputOptions
	// root is where FS starts, and dir the kustomization's folder as the user named it.
	root, dir string
	read      map[string]bool
	refused   diag.Findings
}

func newDisk(options inputOptions, dir string) *disk {
	root := filepath.VolumeName(options.abs(dir)) + string(filepath.Separator)
	return &disk{FS: os.DirFS(root), inputOptions: options, root: root, dir: dir, read: map[string]bool{}}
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
		d.refused = diag.Findings{tooLarge(d.display(name), d.MaxBytes)}
		return nil, fs.ErrInvalid
	}
	return fs.ReadFile(d.FS, name)
}

// display names a file of FS by the way to it from the kustomization's folder.
func (d *disk) display(name string) string {
	path, err := filepath.Rel(d.abs(d.dir), filepath.Join(d.root, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(filepath.Join(d.dir, path))
}

func (d *disk) build() (inputSource, diag.Findings) {
	source := inputSource{Path: d.dir, Kustomized: true}
	objects, err := overlay.Build(d, filepath.ToSlash(strings.TrimPrefix(d.abs(d.dir), d.root)))
	if d.refused != nil {
		return source, d.refused
	}
	if failure, ok := errors.AsType[*overlay.Error](err); ok {
		failure.Pos.File = d.display(failure.Pos.File)
		return source, diag.Findings{validate.BuildFailed.At(failure.Pos, "", failure.Message)}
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
	source.Objects = objects
	return source, nil
}
