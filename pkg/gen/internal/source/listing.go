package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/helm"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// listing is the files and kustomizations under some paths.
type listing struct {
	Options
	files, kustomizations []listed
	charts                []Source
	seen                  map[string]bool
	ignored               int
}

type listed struct {
	path string
	// named is true for a file that was given by its own path, and false for one found in a folder.
	named bool
	// synced is true for a file that an Application syncs.
	synced bool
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
	case !entry.named && l.Ignored[l.Abs(entry.path)]:
		if wanted || err == nil && info.IsDir() {
			l.ignored++
		}
	case !entry.named && l.excludes(entry.path):
	case !entry.named && err == nil && info.IsDir() && holdsLibraries(l.Abs(entry.path)):
	case err == nil && info.IsDir():
		return l.addFolder(entry)
	case !entry.named && (!wanted || errors.Is(err, os.ErrNotExist)): // A link may lead into a missing submodule.
	case err != nil:
		return pathError(entry.path, err)
	case !l.first(l.Abs(entry.path)):
	case filepath.Base(entry.path) == helm.ChartFile:
		chart := Source{Path: filepath.Dir(entry.path), Chart: true, File: l.Abs(entry.path), Within: entry.within}
		l.charts = append(l.charts, chart)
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

// holdsLibraries reports whether npm or Go has filled a folder with other people's code.
func holdsLibraries(dir string) bool {
	name := filepath.Base(dir)
	return name == "node_modules" || name == "vendor" && isRegular(filepath.Join(dir, "modules.txt"))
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
	// A folder that the user has named is read, even if git ignores it.
	if folder.named && l.Everything && !gitref.Ignores(context.Background(), actual, ".") {
		for _, name := range gitref.Ignored(context.Background(), actual) {
			l.Ignored[l.Abs(filepath.Join(dir, name))] = true
		}
	}
	next := listed{within: cmp.Or(folder.within, dir), below: folder.below}
	kustomized := slices.ContainsFunc(entries, isKustomizationEntry)
	if kustomized {
		next.below = dir
	}
	if slices.ContainsFunc(entries, isChartEntry) {
		// Chart.yaml stands for the chart. Argo CD takes a folder that also has a kustomization for a kustomization.
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
			if isChartEntry(entry) {
				return kustomized
			}
			return isPartOfChart(entry.Name()) || !l.Everything && !kustomized
		})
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

func isChartEntry(entry os.DirEntry) bool         { return entry.Name() == helm.ChartFile }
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
