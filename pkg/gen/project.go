package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/layout"
)

// InputDir is the input folder, in the project's root.
const InputDir = "regions"

// ErrNoProject means that neither a folder nor any above it has regions/.
var ErrNoProject = errors.New(`no regions/ folder here or above: run "fleetgen init", or name the project with -C`)

// Project is a folder with regions/ and out/.
type Project struct {
	// Root is absolute.
	Root   string
	Limits Limits
	// edits stand in for files on disk. One with nil Data is a file removed.
	edits []manifest.File
	// ignoreWaiting is set by IgnoringWaiting.
	ignoreWaiting bool
}

// Open finds the project that dir is in. It does not look above a git repository's root.
func Open(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	for {
		if info, err := os.Stat(filepath.Join(dir, InputDir)); err == nil && info.IsDir() && !insideOutput(dir) {
			return &Project{Root: dir, Limits: DefaultLimits()}, nil
		}
		if gitref.IsRoot(dir) || filepath.Dir(dir) == dir {
			return nil, ErrNoProject
		}
		dir = filepath.Dir(dir)
	}
}

// insideOutput reports whether dir is out/overlays or out/clusters, where a region may be called regions.
func insideOutput(dir string) bool {
	name := filepath.Base(dir)
	return filepath.Base(filepath.Dir(dir)) == layout.Out && (name == layout.Overlays || name == layout.Clusters)
}

// With returns the project as it would be with some files changed, which have
// paths from the root. A file with nil Data is removed. Nothing is written.
func (p *Project) With(edits ...manifest.File) *Project {
	edited := *p
	edited.edits = slices.Concat(p.edits, edits)
	return &edited
}

// Sources reads the files of regions/ that are input for CUE, sorted by path.
func (p *Project) Sources() ([]manifest.File, error) {
	var files []manifest.File
	err := fs.WalkDir(os.DirFS(p.Root), InputDir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist) && len(p.edits) > 0:
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && isSource(entry.Name()) && !revision.IsStored(name):
			files = append(files, manifest.File{Path: name})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := p.read(files); err != nil {
		return nil, err
	}
	for _, edit := range p.edits {
		if revision.IsStored(edit.Path) {
			continue
		}
		files = slices.DeleteFunc(files, func(f manifest.File) bool { return f.Path == edit.Path })
		if edit.Data != nil && strings.HasPrefix(edit.Path, InputDir+"/") {
			files = append(files, edit)
		}
	}
	slices.SortFunc(files, func(a, b manifest.File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func isSource(name string) bool {
	return !strings.HasPrefix(name, ".") &&
		slices.Contains([]string{".cue", ".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// read fills in the files' data, having first made sure that it is within the limit.
func (p *Project) read(files []manifest.File) error {
	var total int64
	for _, file := range files {
		info, err := os.Stat(filepath.Join(p.Root, file.Path))
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", file.Path)
		}
		total += info.Size()
		if total > p.Limits.InputMiB<<20 {
			return &diag.LimitError{
				File: file.Path, What: fmt.Sprintf("the input is larger than %d MiB", p.Limits.InputMiB), Flag: "--max-input",
			}
		}
	}
	errs := make([]error, len(files))
	parallel.Each(len(files), func(i int) { files[i].Data, errs[i] = os.ReadFile(filepath.Join(p.Root, files[i].Path)) })
	return errors.Join(errs...)
}

// GitPath returns the path from the root of the git repository around dir to dir, or "" outside a repository.
func GitPath(dir string) string {
	path, _ := gitref.PathFromRoot(dir)
	return path
}
