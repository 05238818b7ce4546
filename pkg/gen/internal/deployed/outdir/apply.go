package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
)

const tempPrefix = ".fleetgen-tmp-"

// disk is what Apply needs of a folder. An *os.Root is one, and keeps every change inside it.
type disk interface {
	MkdirAll(name string, perm fs.FileMode) error
	WriteFile(name string, data []byte, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
}

// Apply carries out the update. The caller holds the project's lock from before Scan.
func (u *Update) Apply() error {
	if len(u.files.drift)+len(u.index.drift)+len(u.leftovers) == 0 {
		return nil
	}
	if err := os.MkdirAll(u.snapshot.dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(u.snapshot.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return u.apply(root)
}

// apply writes every file under a temporary name before it renames any, so a full disk changes nothing.
// The index changes after old files are removed and before new ones appear. If the run is killed,
// the next one therefore finds every generated file in the index, and takes none for the user's.
func (u *Update) apply(out disk) error {
	if err := remove(out, u.leftovers...); err != nil {
		return err
	}
	staged := slices.Concat(u.files.writes, u.index.writes)
	if err := each(staged, func(f manifest.File) error { return stage(out, f) }); err != nil {
		for _, f := range staged {
			_ = remove(out, temp(f.Path)) // most were never made
		}
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if err := remove(out, slices.Concat(u.files.removals, u.index.removals)...); err != nil {
		return err
	}
	for _, f := range u.index.writes {
		if err := out.Rename(temp(f.Path), f.Path); err != nil {
			return err
		}
	}
	return each(u.files.writes, func(f manifest.File) error { return out.Rename(temp(f.Path), f.Path) })
}

func stage(out disk, f manifest.File) error {
	err := out.WriteFile(temp(f.Path), f.Data, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		err = out.MkdirAll(path.Dir(f.Path), 0o777)
		if err == nil {
			err = out.WriteFile(temp(f.Path), f.Data, 0o666)
		}
	}
	return err
}

// remove deletes files, and the folders that this leaves empty.
func remove(out disk, names ...string) error {
	for _, name := range names {
		err := out.Remove(name)
		for dir := path.Dir(name); dir != "." && out.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isTemporary(name string) bool { return strings.HasPrefix(path.Base(name), tempPrefix) }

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
