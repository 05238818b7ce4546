package validate

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// follower goes from Applications to the manifests that they sync, which may hold more Applications.
type follower struct {
	*run
	repositories map[string]*repository
	// all holds every source in the order that it was read, and read holds the same by file and edits.
	all  []*source.Source
	read map[sourceKey]*source.Source
	// reached holds the absolute paths of the files that some Application syncs.
	reached map[string]bool
	// settings holds those of the files that give Helm values, or a generator's parameters.
	settings map[string]bool
}

type sourceKey struct{ file, edits string }

// follow returns the Applications that sync something from the same repository, and the sources that none reaches.
func (v *run) follow(found []source.Source) (apps []*application, rest []source.Source, err error) {
	f := &follower{
		run: v, repositories: map[string]*repository{}, read: map[sourceKey]*source.Source{},
		reached: map[string]bool{}, settings: map[string]bool{},
	}
	for i := range found {
		f.all = append(f.all, &found[i])
		f.read[sourceKey{file: found[i].File}] = &found[i]
	}
	for done := 0; done < len(f.all); {
		next := f.applicationsIn(f.all[done:])
		done = len(f.all)
		for _, app := range next {
			if err := f.followApplication(app); err != nil {
				return nil, nil, err
			}
			if len(app.synced) > 0 {
				apps = append(apps, app)
			}
		}
	}
	for _, src := range f.all {
		if !f.reached[src.File] && !f.holdsOnlySettings(src) {
			rest = append(rest, *src)
		}
	}
	return apps, rest, nil
}

// holdsOnlySettings is false for a manifest, a kustomization or a chart, though a generator's pattern may match it.
func (f *follower) holdsOnlySettings(src *source.Source) bool {
	isManifest := func(o *manifest.Object) bool { return o.APIVersion != "" && o.Kind != "" }
	return f.settings[src.File] && !src.Findings.HasErrors() && !slices.ContainsFunc(src.Objects, isManifest)
}

func (f *follower) repositoryOf(folder string) *repository {
	if f.repositories[folder] == nil {
		f.repositories[folder] = newRepository(f.reading, folder)
	}
	return f.repositories[folder]
}

func (f *follower) report(finding diag.Finding) {
	f.result.Findings = append(f.result.Findings, finding)
}

func (f *follower) followApplication(app *application) error {
	sources := sourcesOf(&app.Spec)
	f.noteValueFiles(app.repository, sources)
	for i, s := range sources {
		root := app.repository.root(s.RepoURL)
		switch {
		case s.Chart != "":
			f.result.Checked.Elsewhere++
		case s.Path == "" || unfilled(s.RepoURL+s.Path): // other rules report these, where they are mistakes
		case root == "":
			f.result.Checked.Elsewhere++
			finding := app.finding(source.NotChecked, i, "repoURL",
				fmt.Sprintf("%s does not seem to be this repository, so what it holds is not checked", s.RepoURL))
			finding.Cause = plainURL(s.RepoURL)
			f.report(finding.WithRemedy("validate a checkout of it too; if it is this repository, correct the path"))
		case s.Plugin != nil:
			f.report(app.finding(source.NotChecked, i, "plugin", "a plugin renders this folder, so it is checked as written").
				WithRemedy("pipe what the plugin prints into: fleetgen validate -"))
		default:
			if err := f.followSource(app, i, root); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *follower) followSource(app *application, index int, root string) error {
	s := sourcesOf(&app.Spec)[index]
	var files []string
	err := fs.ErrNotExist // Argo CD refuses a path that leaves the repository
	if filepath.IsLocal(s.Path) {
		files, err = source.Synced(f.reading, filepath.Join(root, s.Path), s.Tools)
	}
	if errors.Is(err, fs.ErrNotExist) {
		if !app.example {
			f.report(missingPath(app, index))
		}
		return nil
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		src, err := f.readOnce(file, s.Kustomize, app.repository)
		if err != nil {
			return err
		}
		// A project's output is checked with what the project knows.
		if f.projectOf(*src) != "" {
			continue
		}
		app.locatePatches(index, src.Objects)
		app.synced = append(app.synced, src)
		for _, used := range src.Uses {
			f.reached[used] = true
		}
		f.reached[src.File] = true
	}
	return nil
}

// missingPath is an error only where the checkout is certainly the one that Argo CD would read.
func missingPath(app *application, index int) diag.Finding {
	s := sourcesOf(&app.Spec)[index]
	finding := app.finding(source.MissingPath, index, "path", fmt.Sprintf("the repository has no folder %q", s.Path))
	if !app.repository.isRemote(s.RepoURL) || !slices.Contains([]string{"", "HEAD", "main", "master"}, s.TargetRevision) {
		finding.Severity = diag.Warning
	}
	return finding
}

func (f *follower) readOnce(
	file string, edits *argocd.ApplicationSourceKustomize, repo *repository,
) (*source.Source, error) {
	key := sourceKey{file: f.reading.Abs(file)}
	if edits != nil {
		key.edits = string(tree.Encode(edits).JSON())
	}
	if src := f.read[key]; src != nil {
		return src, nil
	}
	src, err := source.ReadSynced(f.reading, file, edits)
	src.Within = repo.folder
	f.read[key], f.all = &src, append(f.all, &src)
	return &src, err
}

// noteValueFiles notes the Helm values that a chart takes from another source, as in $values/game.yaml.
func (f *follower) noteValueFiles(repo *repository, sources []argocd.ApplicationSource) {
	roots := map[string]string{}
	for _, s := range sources {
		roots["$"+s.Ref] = repo.root(s.RepoURL)
	}
	for _, s := range sources {
		if s.Helm == nil {
			continue
		}
		for _, file := range s.Helm.ValueFiles {
			if ref, name, _ := strings.Cut(file, "/"); roots[ref] != "" {
				f.settings[f.reading.Abs(filepath.Join(roots[ref], name))] = true
			}
		}
	}
}
