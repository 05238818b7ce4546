package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
)

const tempPrefix = ".fleetgen-tmp-"

// Disk is what Apply needs of a folder. An *os.Root is one, and keeps every change inside it.
type Disk interface {
	MkdirAll(name string, perm fs.FileMode) error
	WriteFile(name string, data []byte, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
}

// Apply carries out the plan. The caller holds the project's lock from before Scan.
func (p *Plan) Apply() error {
	if p.settled() && len(p.leftovers) == 0 {
		return nil
	}
	if err := os.MkdirAll(p.snapshot.dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(p.snapshot.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return p.apply(root)
}

// apply writes every file under a temporary name before it renames any, so a full
// disk changes nothing. The index names new files before they exist and keeps old
// ones until they are gone, so a run that is killed leaves nothing that the next
// would take for the user's.
func (p *Plan) apply(disk Disk) error {
	for _, name := range p.leftovers {
		if err := remove(disk, name); err != nil {
			return err
		}
	}
	final := manifest.File{Path: indexName, Data: p.index}
	journal := manifest.File{Path: indexName + "-next", Data: p.journal().encode()}
	staged := slices.Concat(p.writes, []manifest.File{journal, final})

	if err := each(staged, func(f manifest.File) error { return stage(disk, f) }); err != nil {
		for _, f := range staged {
			_ = remove(disk, temp(f.Path)) // most were never made
		}
		return fmt.Errorf("out/ is unchanged: %w", err)
	}
	if err := disk.Rename(temp(journal.Path), indexName); err != nil {
		return err
	}
	if err := each(p.writes, func(f manifest.File) error { return disk.Rename(temp(f.Path), f.Path) }); err != nil {
		return err
	}
	for _, name := range p.removals {
		if err := remove(disk, name); err != nil {
			return err
		}
	}
	return disk.Rename(temp(indexName), indexName)
}

// journal is the index for the time in which out/ is part old and part new.
func (p *Plan) journal() *index {
	both := &index{files: maps.Clone(p.next.files), workloads: p.next.workloads}
	if old := p.snapshot.index; old != nil {
		for name, sums := range old.files {
			both.files[name] = slices.Compact(slices.Concat(both.files[name], sums))
		}
	}
	return both
}

func stage(disk Disk, f manifest.File) error {
	err := disk.WriteFile(temp(f.Path), f.Data, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = disk.MkdirAll(path.Dir(f.Path), 0o777); err == nil {
			err = disk.WriteFile(temp(f.Path), f.Data, 0o666)
		}
	}
	return err
}

// remove deletes a file, and the folders that this leaves empty.
func remove(disk Disk, name string) error {
	err := disk.Remove(name)
	for dir := path.Dir(name); dir != "." && disk.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return err
}

func temp(name string) string { return path.Join(path.Dir(name), tempPrefix+path.Base(name)) }

func each(files []manifest.File, do func(manifest.File) error) error {
	errs := make([]error, len(files))
	parallel.Each(len(files), func(i int) { errs[i] = do(files[i]) })
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
