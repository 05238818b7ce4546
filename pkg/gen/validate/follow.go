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
	"fleetgen/pkg/gen/internal/helm"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// follower goes from Applications to the manifests that they sync, which may hold more Applications.
type follower struct {
	*run
	repositories map[string]*repository
	// all holds every source in the order that it was asked for, and read holds the same by file and settings.
	all  []*source.Source
	read map[sourceKey]*source.Source
	// pending holds the work that fills in the sources that have been asked for. It is done on all cores.
	pending []func() error
	// reached holds the absolute paths of the files that some Application syncs.
	reached map[string]bool
	// settings holds the absolute paths of the files that give Helm values, or a generator's parameters.
	settings map[string]bool
	// pluginFolders holds the absolute paths of the folders that a plugin renders, each with a separator at its end.
	pluginFolders []string
}

type sourceKey struct{ file, settings string }

// follow returns the Applications that sync something from the same repository, and the sources that none reaches.
func (v *run) follow(found *source.Input) (apps []*application, rest []source.Source, err error) {
	f := &follower{
		run: v, repositories: map[string]*repository{}, read: map[sourceKey]*source.Source{},
		reached: map[string]bool{}, settings: map[string]bool{},
	}
	for i := range found.Sources {
		src := &found.Sources[i]
		f.all = append(f.all, src)
		if len(src.Objects) > 0 || src.Kustomized { // Any other file is read more strictly if an Application syncs it.
			f.read[sourceKey{file: src.File}] = src
		}
	}
	if apps, err = f.followFrom(0); err != nil {
		return nil, nil, err
	}
	// Only now is it known which charts have no Application to supply values. Those charts may hold Applications too.
	done := len(f.all)
	f.renderUnreached(found.Charts)
	more, err := f.followFrom(done)
	if err == nil {
		err = f.renderIdleFleets(found.Charts)
	}
	if err != nil {
		return nil, nil, err
	}
	apps = append(apps, more...)
	for _, src := range f.all {
		if !f.reached[src.File] && !f.holdsOnlySettings(src) {
			rest = append(rest, f.asWritten(*src))
		}
	}
	f.checkOwners(apps, rest)
	return apps, rest, nil
}

// followFrom follows the Applications in the sources from an index on, and those in whatever that leads to.
func (f *follower) followFrom(done int) (apps []*application, err error) {
	if err := f.readPending(); err != nil {
		return nil, err
	}
	for done < len(f.all) {
		next := f.applicationsIn(f.all[done:])
		done = len(f.all)
		for _, app := range next {
			if err := f.followApplication(app); err != nil {
				return nil, err
			}
		}
		if err := f.readPending(); err != nil {
			return nil, err
		}
		for _, app := range next {
			if f.reach(app); len(app.synced) > 0 {
				apps = append(apps, app)
			}
		}
	}
	return apps, nil
}

// reach takes note of what an Application syncs, once that has been read.
func (f *follower) reach(app *application) {
	// A project's output is checked with what the project knows.
	app.synced = slices.DeleteFunc(app.synced, func(src *source.Source) bool { return f.projectOf(*src) != "" })
	for _, src := range app.synced {
		app.locatePatches(src)
		for _, used := range src.Uses {
			f.reached[used] = true
		}
		f.reached[src.File] = true
	}
}

// holdsOnlySettings is false for a manifest, a kustomization or a chart, though a generator's pattern may match it.
func (f *follower) holdsOnlySettings(src *source.Source) bool {
	isManifest := func(o *manifest.Object) bool { return o.APIVersion != "" && o.Kind != "" }
	return f.settings[src.File] && !src.Findings.HasErrors() && !slices.ContainsFunc(src.Objects, isManifest)
}

// asWritten turns the errors of a source in a plugin's folder into warnings.
// A plugin's input need not build, and may have blanks that the plugin fills in.
func (f *follower) asWritten(src source.Source) source.Source {
	if slices.ContainsFunc(f.pluginFolders, func(folder string) bool { return strings.HasPrefix(src.File, folder) }) {
		src.Guessed, src.Unused = true, false
		for i, finding := range src.Findings {
			if finding.Rule != source.NotChecked.ID {
				src.Findings[i] = source.NotChecked.At(finding.Pos, "", "without its plugin: "+finding.Message)
			}
		}
	}
	return src
}

func (f *follower) repositoryOf(folder string) *repository {
	if f.repositories[folder] == nil {
		f.repositories[folder] = newRepository(f.reading, folder)
	}
	return f.repositories[folder]
}

// leaveUnchecked reports a field of an Application's source. Findings with one cause are reported as one.
func (f *follower) leaveUnchecked(app *application, index int, field tree.Path, cause, message, remedy string) {
	finding := findingAt(source.NotChecked, app.object, app.sourceField(index, field...), message).WithRemedy(remedy)
	finding.Cause = cause
	f.report(finding)
}

func (f *follower) followApplication(app *application) error {
	for i, s := range source.Of(&app.Spec) {
		root := app.repository.root(s.RepoURL)
		folder := source.SyncedFolder{
			Application: app.Application, Source: s, Dir: f.reading.Abs(filepath.Join(root, s.Path)),
			Root: app.repository.absoluteRoot,
		}
		values, _ := folder.Helm() // Even a remote chart may take its values from here.
		for _, file := range values.ValueFiles {
			f.settings[file] = true
		}
		switch {
		case s.Chart != "":
			f.result.Checked.Elsewhere++
			f.leaveUnchecked(app, i, tree.Path{"chart"}, "remote chart",
				fmt.Sprintf("the chart %q would have to be downloaded", s.Chart), "")
		case s.Path == "" || unfilled(s.RepoURL+s.Path): // other rules report these, where they are mistakes
		case root == "":
			f.result.Checked.Elsewhere++
			f.leaveUnchecked(app, i, tree.Path{"repoURL"}, plainURL(s.RepoURL),
				fmt.Sprintf("%s does not seem to be this repository, so what it holds is not checked", s.RepoURL),
				"validate a checkout of it too; if it is this repository, correct the path")
		case s.Plugin != nil:
			f.pluginFolders = append(f.pluginFolders, folder.Dir+string(filepath.Separator))
			f.leaveUnchecked(app, i, tree.Path{"plugin"}, "Argo CD plugin",
				"a plugin renders this folder, so it is checked as written", "pipe what the plugin prints into fleetgen")
		default:
			if err := f.followSource(app, i, filepath.Join(root, s.Path), folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *follower) followSource(app *application, index int, dir string, folder source.SyncedFolder) error {
	tools, err := folder.Tools()
	if err != nil {
		f.report(findingAt(source.Syntax, app.object, app.sourceField(index, "path"), err.Error()).
			WithRemedy("correct that file, which is in the Application's folder"))
		return nil
	}
	var files []string
	err = fs.ErrNotExist // Argo CD refuses a path that leaves the repository
	if filepath.IsLocal(folder.Source.Path) {
		files, err = source.Synced(f.reading, dir, tools)
	}
	if errors.Is(err, fs.ErrNotExist) {
		f.reportMissing(app, index, tree.Path{"path"}, fmt.Sprintf("the repository has no folder %q", folder.Source.Path))
		return nil
	}
	if len(files) == 1 && files[0] == filepath.Join(dir, helm.ChartFile) {
		f.followChart(app, index, dir, folder)
		return nil
	}
	edits := folder.Kustomize()
	for _, file := range files {
		key := sourceKey{file: f.reading.Abs(file)}
		if edits != nil {
			key.settings = string(tree.Encode(edits).JSON())
		}
		app.synced = append(app.synced, f.once(key, app.repository.folder, func() (source.Source, error) {
			return source.ReadSynced(f.reading, file, edits)
		}))
	}
	return err
}

func (f *follower) followChart(app *application, index int, dir string, folder source.SyncedFolder) {
	// The values of an example hold placeholders, so its chart is rendered like one that no Application syncs.
	if app.example {
		return
	}
	settings, unavailable := folder.Helm()
	for _, file := range unavailable {
		if file.Elsewhere {
			f.leaveUnchecked(app, index, file.Field, "remote values", file.Message+", so the chart is rendered without it", "")
		} else {
			f.reportMissing(app, index, file.Field, file.Message)
		}
	}
	guessed := len(unavailable) > 0 || app.from.Guessed
	app.synced = append(app.synced, f.render(dir, settings, guessed, app.repository.folder))
}

// reportMissing reports an error only where the checkout is certainly the one that Argo CD would read.
func (f *follower) reportMissing(app *application, index int, field tree.Path, message string) {
	s := source.Of(&app.Spec)[index]
	finding := findingAt(source.MissingPath, app.object, app.sourceField(index, field...), message)
	if field[0] == "helm" {
		finding.Remedy = "write the path from the chart's folder, or set ignoreMissingValueFiles"
	}
	if app.from.Guessed || !app.repository.isRemote(s.RepoURL) ||
		!slices.Contains([]string{"", "HEAD", "main", "master"}, s.TargetRevision) {
		finding.Severity = diag.Warning
	}
	if !app.example {
		f.report(finding)
	}
}

func (f *follower) render(dir string, values argocd.ApplicationSourceHelm, guessed bool, within string) *source.Source {
	for _, file := range values.ValueFiles {
		f.settings[file] = true
	}
	key := sourceKey{f.reading.Abs(dir), string(tree.Encode(&values).JSON())}
	return f.once(key, within, func() (source.Source, error) { return source.Render(f.reading, dir, values, guessed) })
}

// once returns the source for a key. A new one is empty until readPending has filled it in.
func (f *follower) once(key sourceKey, within string, read func() (source.Source, error)) *source.Source {
	if f.read[key] == nil {
		src := &source.Source{}
		f.read[key], f.all = src, append(f.all, src)
		f.pending = append(f.pending, func() (err error) {
			*src, err = read()
			src.Within = within
			return err
		})
	}
	return f.read[key]
}

func (f *follower) readPending() error {
	errs := make([]error, len(f.pending))
	parallel.Each(len(f.pending), func(i int) { errs[i] = f.pending[i]() })
	f.pending = nil
	return errors.Join(errs...)
}
