package gen

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/input/configs"
	"fleetgen/pkg/gen/internal/input/cuemod"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

var (
	ruleWaiting = diag.Rule{
		ID: "waiting-edit", Severity: diag.Warning,
		Purpose: "An edit to what servers are made of reaches a region only when the region is promoted.",
		Remedy:  "`fleetgen promote --wave N` takes it to a wave",
	}
	ruleFirstRevision = diag.Rule{
		ID: "first-revision", Severity: diag.Error,
		Purpose: "The first promotion finds the input that gives out/, on disk or in git, and keeps the other regions on it.",
		Remedy: "run `fleetgen generate`, which applies the edits everywhere; " +
			"or undo them, run `fleetgen promote --all`, and make them again",
	}
)

// PromoteFirst is the remedy for a live setting that needs a newer revision.
const PromoteFirst = "promote first: a change that is live at once needs an edit that the region's revision lacks. " +
	"Take that change back until `fleetgen promote` has taken the edit to the region"

// IgnoringWaiting returns a project that neither lists nor checks the edits that wait for a promotion, so that a
// mistake in one cannot stop a rollback or a hotfix.
func (p *Project) IgnoringWaiting() *Project {
	quiet := *p
	quiet.ignoreWaiting = true
	return &quiet
}

// Freeze returns the input as a revision that has no builds yet.
func (p *Project) Freeze(input *tree.Node) (*revision.Revision, error) {
	return configs.Freeze(p.Root, input)
}

// OwnRevision returns the files that start a new region on the input as it is written, with no promoted build.
// It returns none if the input does not evaluate, which building the project then reports.
func (p *Project) OwnRevision(region string) ([]manifest.File, error) {
	m, _, err := p.load()
	if m == nil || !m.Input.Valid() {
		return nil, err
	}
	own, err := p.Freeze(m.Input)
	if err != nil {
		return nil, err
	}
	store := m.Revisions.Clone()
	store.Add(own)
	store.Records[region] = revision.Record{Entries: []revision.Entry{{Revision: own.Name}}}
	return slices.DeleteFunc(store.Changes(), func(f manifest.File) bool {
		name := revision.NameOf(f.Path)
		return f.Data == nil || f.Path == revision.RecordFile(name) && name != region
	}), nil
}

// Mistakes checks some regions of a model that Resolve returned with those findings, and returns only the errors.
func (p *Project) Mistakes(m *model.Project, regions []*model.Region, found diag.Findings) (diag.Findings, error) {
	some := *m
	some.Regions = regions
	out, err := p.buildModel(&some, found, wanted{object: func(*manifest.Object) bool { return false }})
	if err != nil || !out.Findings.HasErrors() {
		return nil, err
	}
	return slices.DeleteFunc(out.Findings, func(f diag.Finding) bool { return f.Severity != diag.Error }), nil
}

// judgeWaiting looks at the edits that wait for a promotion. An error that those edits would mend gets the remedy to
// promote first. With report, it also lists the edits, and checks them on the first wave and on the first region of
// each environment.
func (p *Project) judgeWaiting(out *Output, report bool) error {
	m, failing := out.Model, map[string]bool{}
	for _, f := range out.Findings {
		for _, region := range f.Regions {
			failing[region] = failing[region] || f.Severity == diag.Error
		}
	}
	if !m.Revisions.Started() || !m.Input.Valid() || !report && !out.Findings.HasErrors() {
		return nil
	}
	next, err := p.Freeze(m.Input)
	if err != nil {
		return err
	}
	waiting, reaches := next.Waiting(m.Revisions), map[revision.Edit][]string{}
	var edits []revision.Edit
	var tried []string
	environments, regions := map[string]bool{}, m.ByWave()
	for _, region := range regions {
		own := waiting(region.Name, region.Environment)
		for _, edit := range own {
			if reaches[edit] == nil {
				edits = append(edits, edit)
			}
			reaches[edit] = append(reaches[edit], region.Name)
		}
		first := region.Wave == regions[0].Wave || !environments[region.Environment]
		if len(own) > 0 && (report && first || failing[region.Name]) {
			tried = append(tried, region.Name)
		}
		environments[region.Environment] = true
	}
	mistakes, err := p.mistakesOn(next, m, tried)
	if err != nil {
		return err
	}
	for i, f := range out.found {
		same := func(other diag.Finding) bool { return other.Rule == f.Rule && other.Pos == f.Pos }
		behind := len(f.Regions) > 0 && slices.Contains(tried, f.Regions[0])
		if f.Severity == diag.Error && behind && !slices.ContainsFunc(mistakes, same) {
			out.found[i].Remedy = PromoteFirst
		}
	}
	if report {
		out.found = append(out.found, mistakes...)
		for _, edit := range edits {
			f := ruleWaiting.At(edit.Pos, "", "the edit to "+edit.Path+" is waiting for a promotion")
			f.Path, f.Regions = edit.Path, reaches[edit]
			out.found = append(out.found, f)
		}
	}
	return out.conclude()
}

// mistakesOn returns the errors that some regions would have if they were promoted to the layers of next.
func (p *Project) mistakesOn(next *revision.Revision, m *model.Project, regions []string) (diag.Findings, error) {
	if len(regions) == 0 {
		return nil, nil
	}
	store := m.Revisions.Clone()
	next = next.With(store.NewestBuilds())
	store.Add(next)
	for _, region := range regions {
		store.Put(region, revision.Entry{Revision: next.Name, Builds: store.Current(region).Builds})
	}
	promoted, found, err := p.Resolve(m, store, regions)
	if err != nil {
		return nil, err
	}
	return p.Mistakes(promoted, promoted.Regions, found)
}

// DeployedLayers returns the layers that give the committed out/, for a project's first promotion. They are the
// input's own, unless the input has been edited since. Outside git, only the targets may have such edits.
func (p *Project) DeployedLayers(
	ctx context.Context, m *model.Project, targets []*model.Region,
) (*revision.Revision, diag.Findings, error) {
	if head, err := gitref.Resolve(ctx, p.Root, "HEAD"); err == nil {
		if layers, err := p.committedLayers(ctx, m, head); err != nil || layers != nil {
			return layers, nil, err
		}
	}
	behind := slices.DeleteFunc(differing(m, p.Root), func(r *model.Region) bool { return slices.Contains(targets, r) })
	if len(behind) > 0 {
		message := fmt.Sprintf("the input has edits that out/ lacks in region %s, and git does not have the input "+
			"from before them, so they cannot be kept from the regions that you do not promote", behind[0].Name)
		return nil, diag.Findings{ruleFirstRevision.At(diag.Pos{}, "", message)}, nil
	}
	layers, err := p.Freeze(m.Input)
	return layers, nil, err
}

// committedLayers looks for the input that gives the out/ of the commit head: on disk, at head, and at the last commit
// that changed out/. It returns nil if head has no out/, or if none of those inputs gives it.
func (p *Project) committedLayers(ctx context.Context, m *model.Project, head string) (*revision.Revision, error) {
	deployed, done, err := p.OutputAt(ctx, head)
	if err != nil {
		return nil, err
	}
	defer done()
	generated, err := gitref.Log(ctx, p.Root, head, 1, layout.Out)
	if err != nil || len(generated) == 0 {
		return nil, err
	}
	if len(differing(m, deployed.Root)) == 0 {
		return p.Freeze(m.Input)
	}
	// The input may import packages, so all of its CUE module is needed.
	module := cuemod.Root(p.Root)
	for _, commit := range slices.Compact([]string{head, generated[0]}) {
		dir := filepath.Join(deployed.Root, commit)
		if err := cmp.Or(os.Mkdir(dir, 0o700), gitref.Extract(ctx, module, commit, ".", dir)); err != nil {
			return nil, err
		}
		then := &Project{Root: filepath.Join(dir, cuemod.Relative(module, p.Root)), Limits: p.Limits}
		// The input may break a rule that is newer than the commit. What counts is that it gives the same templates.
		old, _, _ := then.load()
		if old != nil && old.Input.Valid() && !slices.ContainsFunc(old.Regions, isPartial) &&
			len(differing(old, deployed.Root)) == 0 {
			return then.Freeze(old.Input)
		}
	}
	return nil, nil
}

func isPartial(region *model.Region) bool {
	return slices.ContainsFunc(region.Clusters, func(c *model.Cluster) bool { return c.Partial })
}

// differing lists the regions in which the model gives a template or a config that the out/ below root lacks.
// It ignores the clusters that have no folder in that out/.
func differing(m *model.Project, root string) []*model.Region {
	regions := make([]*model.Region, len(m.Regions))
	parallel.Each(len(regions), func(i int) {
		region := m.Regions[i]
		for _, c := range region.Clusters {
			deployed, found := deployedTemplates(root, region, c)
			if !found {
				continue
			}
			for key, digest := range renderedTemplates(m, region, c) {
				if deployed[key] != digest {
					regions[i] = region
				}
			}
		}
	})
	return slices.DeleteFunc(regions, func(r *model.Region) bool { return r == nil })
}
