package source

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// listing is the files and kustomizations under some paths.
type listing struct {
	Options
	files, kustomizations []listed
	seen                  map[string]bool
}

type listed struct {
	path string
	// named is true for a file that was given by its own path, and false for one found in a folder.
	named bool
	// within is the folder that was given, and below is the nearest folder with a kustomization. Either may be empty.
	within, below string
}

// first reports whether a path has not been listed yet, under this name or another.
func (l *listing) first(actual string) bool {
	seen := l.seen[actual]
	l.seen[actual] = true
	return !seen
}

func (l *listing) add(entry listed) error {
	if entry.path == Stdin {
		if l.first(Stdin) {
			l.files = append(l.files, entry)
		}
		return nil
	}
	info, err := os.Stat(l.Abs(entry.path))
	isKustomization := overlay.IsKustomization(filepath.Base(entry.path))
	wanted := isKustomization || isManifestName(strings.ToLower(entry.path)) || l.Everything && isJsonnet(entry.path)
	switch {
	case !entry.named && l.excludes(entry.path):
	case err == nil && info.IsDir():
		return l.addFolder(entry)
	case !entry.named && !wanted:
	case err != nil:
		return pathError(entry.path, err)
	case !l.first(l.Abs(entry.path)):
	case isKustomization:
		l.kustomizations = append(l.kustomizations, entry)
	case entry.named || info.Mode().IsRegular():
		l.files = append(l.files, entry)
	}
	return nil
}

func isManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}

func isJsonnet(name string) bool { return filepath.Ext(name) == ".jsonnet" }

func (l *listing) addFolder(folder listed) error {
	dir := folder.path
	actual, err := filepath.EvalSymlinks(l.Abs(dir))
	if err != nil || !l.first(actual) {
		return pathError(dir, err)
	}
	entries, err := os.ReadDir(actual)
	if err != nil {
		return pathError(dir, err)
	}
	next := listed{within: cmp.Or(folder.within, dir), below: folder.below}
	if slices.ContainsFunc(entries, isKustomizationEntry) {
		next.below = dir
	} else if slices.ContainsFunc(entries, isChartEntry) {
		// The chart's own file stands for its templates, which are not YAML until Helm has rendered them.
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !isChartEntry(entry) })
	}
	for _, entry := range entries {
		// The settings of a generated folder are patches, not manifests.
		name := entry.Name()
		if strings.HasPrefix(name, ".") || name == layout.ArgoCDSettings && layout.IsGenerated(actual) {
			continue
		}
		next.path = filepath.Join(dir, name)
		if err := l.add(next); err != nil {
			return err
		}
	}
	return nil
}

const chartFile = "Chart.yaml"

func isChartEntry(entry os.DirEntry) bool         { return entry.Name() == chartFile }
func isKustomizationEntry(entry os.DirEntry) bool { return overlay.IsKustomization(entry.Name()) }

// excludes reports whether a pattern matches a path, or a folder above it.
func (o Options) excludes(path string) bool {
	for ; len(o.Exclude) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		for _, pattern := range o.Exclude {
			whole, _ := filepath.Match(filepath.Clean(pattern), path)
			name, _ := filepath.Match(pattern, filepath.Base(path))
			if whole || name {
				return true
			}
		}
	}
	return false
}

// pathError names the path as the user knows it.
func pathError(path string, err error) error {
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		return &os.PathError{Op: "read", Path: path, Err: cause.Err}
	}
	return err
}
