package source

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/overlay"
)

// Synced lists the files from which Argo CD renders an Application's folder: its chart, its kustomization,
// or else its manifests. If there is no such folder, the error is fs.ErrNotExist.
func Synced(options Options, dir string, tools argocd.Tools) ([]string, error) {
	if options.excludes(dir) {
		return nil, nil
	}
	if info, err := os.Stat(options.Abs(dir)); err != nil || !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	entries, err := os.ReadDir(options.Abs(dir))
	if err != nil {
		return nil, pathError(dir, err)
	}
	// Settings for a tool choose that tool. Without any, the folder's files do.
	i := slices.IndexFunc(entries, isKustomizationEntry)
	if i < 0 || tools.Helm != nil {
		i = slices.IndexFunc(entries, isChartEntry)
	}
	directory := cmp.Or(tools.Directory, &argocd.ApplicationSourceDirectory{})
	if i >= 0 && !directory.Recurse && directory.Include == "" && directory.Exclude == "" {
		return []string{filepath.Join(dir, entries[i].Name())}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(options.Abs(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch ignored := options.Ignored[options.Abs(path)]; {
		case err != nil:
			return pathError(path, err)
		case entry.IsDir() && name != "." && (!directory.Recurse || entry.Name() == ".git" || ignored):
			return fs.SkipDir
		case takes(directory, name) && !ignored && !options.excludes(path) && isRegular(options.Abs(path)):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// takes reports whether Argo CD reads manifests from a file, given its path from the Application's folder.
func takes(directory *argocd.ApplicationSourceDirectory, name string) bool {
	return (isManifestName(name) || isJsonnet(name)) && !strings.HasPrefix(name, ".argocd-source") &&
		(directory.Include == "" || argocd.Match(directory.Include, name)) && !argocd.Match(directory.Exclude, name)
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ReadSynced reads a manifest or a kustomization that Synced lists. A kustomization is built with the Application's edits.
func ReadSynced(options Options, path string, edits *argocd.ApplicationSourceKustomize) (Source, error) {
	if overlay.IsKustomization(filepath.Base(path)) {
		return buildKustomization(options, listed{path: path}, edits), nil
	}
	return options.read(listed{path: path, synced: true})
}
