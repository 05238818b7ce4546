package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// build builds each listed kustomization that no other one uses. It also
// returns the absolute paths of the files that need no reading of their own.
func (l *listing) build() (sources []Source, used map[string]bool) {
	// included holds what another kustomization reads, and working holds what a successful build has read.
	used, included, working := map[string]bool{}, map[string]bool{}, map[string]bool{}
	// Working in batches saves building most bases on their own, and is the same from run to run.
	for batch := range slices.Chunk(l.kustomizations, 8) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(k listed) bool { return included[l.Abs(k.path)] })
		built := make([]Source, len(batch))
		parallel.Each(len(batch), func(i int) {
			built[i] = buildKustomization(l.Options, batch[i], nil)
			if l.Built != nil {
				l.Built(&built[i])
			}
		})
		for _, source := range built {
			for _, file := range source.Uses {
				used[file] = true
				included[file] = included[file] || file != source.File
				working[file] = working[file] || !source.failed
			}
		}
		sources = append(sources, built...)
	}
	// A Component, for one, fails when it is built alone, since it has nothing to patch.
	sources = slices.DeleteFunc(sources, func(source Source) bool { return included[source.File] && working[source.File] })
	failed := map[string]bool{}
	for _, source := range sources {
		failed[source.Path] = source.failed
	}
	for _, file := range l.files {
		if failed[file.below] {
			used[l.Abs(file.path)] = true // nobody can tell what the build would have used
		}
	}
	return sources, used
}

func buildKustomization(options Options, kustomization listed, edits *argocd.ApplicationSourceKustomize) Source {
	file := options.Abs(kustomization.path)
	root := filepath.VolumeName(file) + string(filepath.Separator)
	dir := filepath.Dir(kustomization.path)
	d := &disk{FS: os.DirFS(root), maxBytes: options.MaxBytes, root: root, file: file, dir: dir}
	ignored := func(name string) bool {
		return gitref.Ignores(context.Background(), filepath.Dir(file), filepath.Join(root, name))
	}
	objects, omitted, err := overlay.BuildWith(d, filepath.ToSlash(strings.TrimPrefix(filepath.Dir(file), root)),
		overlay.Options{Edits: edits, Partly: options.Everything, Ignored: ignored})
	if options.Everything {
		objects = slices.DeleteFunc(objects, isEncrypted)
	}
	if failure, ok := errors.AsType[*overlay.Error](err); ok && d.findings == nil {
		failure.Pos.File = d.display(failure.Pos.File)
		finding := ruleKustomization.At(failure.Pos, "", failure.Message)
		foundBelow := kustomization.within != "" && kustomization.within != dir
		if failure.Cause != "" {
			finding = options.unbuilt(failure.Pos, failure.Cause, failure.Message)
		} else if foundBelow && options.firstDocument(file).Str("kind") == "Component" {
			finding = NotChecked.At(failure.Pos, "", "this Component does not build alone, and no working build uses it").
				WithRemedy("list it under components in a kustomization, or leave it out with --exclude")
		}
		d.findings = diag.Findings{finding}
	}
	for _, part := range omitted {
		part.Pos.File = d.display(part.Pos.File)
		d.findings = append(d.findings, options.unbuilt(part.Pos, part.Cause, part.Message))
	}
	names := map[string]string{"": ""} // An Application's own patch is in no file.
	rename := func(pos *diag.Pos) {
		if _, known := names[pos.File]; !known {
			names[pos.File] = d.display(pos.File)
		}
		pos.File = names[pos.File]
	}
	for _, o := range objects {
		o.Node.Walk(func(n *tree.Node) bool {
			rename(&n.Pos)
			return true
		})
		for i := range o.Losses {
			rename(&o.Losses[i].Patch)
		}
	}
	return Source{
		Path: d.dir, Kustomized: true, File: file, Uses: d.read, Within: kustomization.within,
		Objects: objects, Findings: d.findings, failed: err != nil,
	}
}

// disk is the whole file system, as one kustomization sees it: its bases may be anywhere.
type disk struct {
	fs.FS
	maxBytes int64
	// root is where FS starts, file the kustomization's absolute path, and dir its folder as the user named it.
	root, file, dir string

	read     []string
	findings diag.Findings
}

// Stat implements fs.StatFS.
func (d *disk) Stat(name string) (fs.FileInfo, error) { return fs.Stat(d.FS, name) }

// ReadFile implements fs.ReadFileFS.
func (d *disk) ReadFile(name string) ([]byte, error) {
	info, err := d.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, fs.ErrNotExist)
	}
	d.read = append(d.read, filepath.Join(d.root, name))
	if info.Size() > d.maxBytes {
		d.findings = diag.Findings{tooLarge(d.display(name), d.maxBytes)}
		return nil, fs.ErrInvalid
	}
	return fs.ReadFile(d.FS, name)
}

// display returns the path by which the user knows a file of FS, such as deploy/base/fleet.yaml.
func (d *disk) display(name string) string {
	path, err := filepath.Rel(filepath.Dir(d.file), filepath.Join(d.root, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(filepath.Join(d.dir, path))
}
