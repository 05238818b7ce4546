package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"fleetgen/pkg/gen/internal/manifest"
)

// Save replaces, creates or removes users' files under dir. All are staged
// before any is renamed, so a full disk or a kill truncates none.
func Save(dir string, files []manifest.File) error {
	return SaveAfter(dir, files, func() error { return nil })
}

// SaveAfter is Save, which calls step once the files are staged. If that fails, none of them is changed.
func SaveAfter(dir string, files []manifest.File, step func() error) error {
	var commits []func() error
	for _, file := range files {
		name := filepath.Join(dir, file.Path)
		if file.Data == nil {
			commits = append(commits, func() error { return os.Remove(name) })
			continue
		}
		mode := fs.FileMode(0o666)
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target
		}
		if info, err := os.Stat(name); err == nil {
			mode = info.Mode().Perm()
		}
		temp := filepath.Join(filepath.Dir(name), ".fleetgen-tmp-"+filepath.Base(name))
		defer os.Remove(temp)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(temp, file.Data, mode)); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		commits = append(commits, func() error { return os.Rename(temp, name) })
	}
	if err := step(); err != nil {
		return err
	}
	for _, commit := range commits {
		if err := commit(); err != nil {
			return err
		}
	}
	return nil
}
