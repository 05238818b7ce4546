package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/tree"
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

// ReadSynced reads a manifest or a kustomization that Synced lists. A kustomization gets the Application's edits.
func ReadSynced(options Options, path string, edits *argocd.ApplicationSourceKustomize) (Source, error) {
	if overlay.IsKustomization(filepath.Base(path)) {
		return buildKustomization(options, listed{path: path}, edits), nil
	}
	return options.read(listed{path: path, synced: true})
}

// SyncedFolder is one source of an Application, in a checkout of its repository.
type SyncedFolder struct {
	Application *argocd.Application
	Source      argocd.ApplicationSource
	// Dir is the absolute path of the source's folder.
	Dir string
	// Root returns the absolute path of the checkout of a repository, or "" if there is none.
	Root func(repoURL string) string
}

// Unavailable is a file that an Application names, and that cannot be read.
type Unavailable struct {
	// Field leads to the file's name from the Application's source.
	Field   tree.Path
	Message string
	// Elsewhere is true for a file that may exist, behind a URL or in another repository.
	Elsewhere bool
}

// Tools returns the source's settings, as the .argocd-source files in its folder override them.
// Argo CD Image Updater, for one, writes each new image there. The error is for a file that Argo CD cannot read.
func (s SyncedFolder) Tools() (argocd.Tools, error) {
	tools := s.Source.Tools
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.Application.Name + ".yaml"} {
		file := filepath.Join(s.Dir, name)
		if !isRegular(file) {
			continue
		}
		data, readErr := os.ReadFile(file)
		patch, syntaxErr := yaml.YAMLToJSON(data)
		if readErr == nil && string(patch) == "null" {
			continue
		}
		merged, mergeErr := jsonpatch.MergePatch(tree.Encode(&tools).JSON(), patch)
		tools = argocd.Tools{}
		if err := cmp.Or(readErr, syntaxErr, mergeErr, json.Unmarshal(merged, &tools)); err != nil {
			return s.Source.Tools, fmt.Errorf("%s cannot be read: %w", name, err)
		}
	}
	return tools, nil
}

// expand fills in Argo CD's build variables. Any commit will do for the revision.
func (s SyncedFolder) expand(text string) string {
	const commit = "abcdef0123456789abcdef0123456789abcdef01"
	app := s.Application
	variables := map[string]string{
		"$": "$", "ARGOCD_APP_NAME": app.Name, "ARGOCD_APP_NAMESPACE": app.Spec.Destination.Namespace,
		"ARGOCD_APP_PROJECT_NAME": app.Spec.Project, "ARGOCD_APP_REVISION": commit,
		"ARGOCD_APP_REVISION_SHORT": commit[:7], "ARGOCD_APP_REVISION_SHORT_8": commit[:8],
		"ARGOCD_APP_SOURCE_REPO_URL": s.Source.RepoURL, "ARGOCD_APP_SOURCE_PATH": s.Source.Path,
		"ARGOCD_APP_SOURCE_TARGET_REVISION": s.Source.TargetRevision,
	}
	return os.Expand(text, func(name string) string { return variables[name] })
}

// Kustomize returns the Application's edits to a kustomization, with the build variables filled in, or nil.
func (s SyncedFolder) Kustomize() *argocd.ApplicationSourceKustomize {
	tools, _ := s.Tools()
	if tools.Kustomize == nil {
		return nil
	}
	expandAll := func(written map[string]string) map[string]string {
		expanded := map[string]string{}
		for key, value := range written {
			expanded[key] = s.expand(value)
		}
		return expanded
	}
	edits := *tools.Kustomize
	edits.Images, edits.CommonLabels = nil, expandAll(edits.CommonLabels)
	for _, image := range tools.Kustomize.Images {
		edits.Images = append(edits.Images, s.expand(image))
	}
	if edits.CommonAnnotationsEnvsubst {
		edits.CommonAnnotations = expandAll(edits.CommonAnnotations)
	}
	return &edits
}

// Helm returns the settings with which Argo CD renders the chart, without the files that are unavailable.
func (s SyncedFolder) Helm() (settings argocd.ApplicationSourceHelm, unavailable []Unavailable) {
	tools, err := s.Tools()
	if err != nil {
		unavailable = []Unavailable{{Field: tree.Path{"path"}, Message: err.Error()}}
	}
	written := cmp.Or(tools.Helm, &argocd.ApplicationSourceHelm{})
	settings = *written
	settings.ReleaseName = cmp.Or(written.ReleaseName, s.Application.Name)
	settings.Namespace = cmp.Or(written.Namespace, s.Application.Spec.Destination.Namespace)
	settings.ValueFiles, settings.FileParameters, settings.Parameters = nil, nil, slices.Clone(written.Parameters)
	for i, p := range written.Parameters {
		settings.Parameters[i].Value = s.expand(p.Value)
	}
	find := func(name, field string, index int, optional bool) []string {
		pattern, elsewhere := s.resolve(name)
		var files []string
		if isRegular(pattern) {
			files = []string{pattern}
		} else if pattern != "" {
			files, _ = doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly()) // A bad pattern matches nothing.
		}
		at := tree.Path{"helm", field, strconv.Itoa(index)}
		if elsewhere {
			unavailable = append(unavailable, Unavailable{at, fmt.Sprintf("%q is not in this repository", name), true})
		} else if len(files) == 0 && !optional {
			unavailable = append(unavailable, Unavailable{at, fmt.Sprintf("the repository has no file %q", name), false})
		}
		return files
	}
	// A file that is listed by name keeps its own place, even if a pattern matches it too.
	named := map[string]bool{}
	for _, name := range written.ValueFiles {
		file, _ := s.resolve(name)
		named[file] = true
	}
	for i, name := range written.ValueFiles {
		pattern, _ := s.resolve(name)
		for _, file := range find(name, "valueFiles", i, written.IgnoreMissingValueFiles) {
			if (file == pattern || !named[file]) && !slices.Contains(settings.ValueFiles, file) {
				settings.ValueFiles = append(settings.ValueFiles, file)
			}
		}
	}
	for i, p := range written.FileParameters {
		for _, file := range find(p.Path, "fileParameters", i, false) {
			settings.FileParameters = append(settings.FileParameters, argocd.HelmFileParameter{Name: p.Name, Path: file})
		}
	}
	return settings, unavailable
}

// resolve returns the absolute path of a file that the Application names, as in values.yaml, /values.yaml or
// $ref/values.yaml. The path is empty for a file outside the repository, which Argo CD refuses.
func (s SyncedFolder) resolve(name string) (file string, elsewhere bool) {
	root, from := s.Root(s.Source.RepoURL), s.Dir
	first, rest, _ := strings.Cut(name, "/")
	for _, other := range s.Application.Spec.Sources {
		if other.Ref != "" && first == "$"+other.Ref {
			root, name = s.Root(other.RepoURL), "/"+rest
		}
	}
	if name = s.expand(name); root == "" || strings.Contains(name, "://") {
		return "", true
	}
	if strings.HasPrefix(name, "/") {
		from = root
	}
	file = filepath.Join(from, name)
	if inside, err := filepath.Rel(root, file); err != nil || !filepath.IsLocal(inside) {
		return "", false
	}
	return file, false
}

// Of returns what Argo CD renders for an Application. Where there is a list, it ignores the single source.
func Of(spec *argocd.ApplicationSpec) []argocd.ApplicationSource {
	switch {
	case spec.SourceHydrator != nil:
		dry := spec.SourceHydrator.DrySource
		return []argocd.ApplicationSource{
			{RepoURL: dry.RepoURL, TargetRevision: dry.TargetRevision, Path: dry.Path, Tools: dry.Tools},
		}
	case len(spec.Sources) == 0 && spec.Source != nil:
		return []argocd.ApplicationSource{*spec.Source}
	}
	return spec.Sources
}
