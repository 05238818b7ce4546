// Package promote makes revisions and gives them to regions. It also lists the build that each region should run.
package promote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/move"
)

var (
	ruleEarlierWave = diag.Rule{
		ID: "earlier-wave", Severity: diag.Warning,
		Purpose: "A build or an edit reaches a wave after the waves before it.",
		Remedy:  "promote it there first, unless this is a fix for one region",
	}
	ruleNoPromotion = diag.Rule{
		ID: "no-promotion", Severity: diag.Warning,
		Purpose: "A promotion changes what some region runs.",
		Remedy:  "check the image and the regions; `fleetgen promote` shows what each runs",
	}
	ruleHeld = diag.Rule{
		ID: "held-region", Severity: diag.Warning,
		Purpose: "A region that is promoted by name is not held, or stays so on purpose.",
		Remedy:  "add --release, so that wave promotions reach it again",
	}
	ruleWithdrawn = diag.Rule{
		ID: "withdrawn", Severity: diag.Error,
		Purpose: "A revision or a build that was rolled back is promoted again only on purpose.",
		Remedy:  "promote a fix, or add --again if the fault was elsewhere",
	}
)

// Rules lists what only promote reports.
func Rules() []diag.Rule {
	return []diag.Rule{ruleEarlierWave, ruleNoPromotion, ruleHeld, ruleWithdrawn}
}

// Options is what promote is told. With none of Images, From, To and Tag it promotes the input as it is now or, if
// Hold or Release is set, changes only the holds.
type Options struct {
	Where move.Where
	// Workload makes it a hotfix of one container, such as "hub" or "hub/proxy", to one of Images, From and Tag.
	Workload string
	Images   []string
	// From is a region, To is a revision, and Tag is another tag for the Workload.
	From, To, Tag string
	// Hold is a reason to hold the regions for, and Release lifts their holds.
	Hold    string
	Release bool
	// Again allows a withdrawn revision or build, which is then no longer withdrawn.
	Again bool
	// StartsRelease allows named regions that do not run the Images, which may be for a later wave.
	StartsRelease bool
}

// NamesBuilds reports whether the options name a build or a revision in any way.
func (o Options) NamesBuilds() bool { return len(o.Images) > 0 || o.From+o.To+o.Tag != "" }

// promotion is one run of the command.
type promotion struct {
	Options
	*move.Change
	targets []*model.Region
	// number is the Number of what this promotion makes.
	number int
	// started is true if this is the project's first promotion.
	started bool
	// choose is nil if the promotion names no build.
	choose choice
}

// Run promotes, and regenerates.
func Run(ctx context.Context, p *gen.Project, options Options) (*move.Result, error) {
	return move.Apply(ctx, p, func(c *move.Change) (diag.Findings, error) {
		run := promotion{Options: options, Change: c}
		var refusal diag.Findings
		if run.targets, refusal = c.Targets(options.Where, options.Release); refusal != nil {
			return refusal, nil
		}
		if options.NamesBuilds() || options.Hold == "" && !options.Release {
			if refusal, err := run.promote(ctx); err != nil || refusal != nil {
				return refusal, err
			}
		}
		return run.holds(), nil
	})
}

func (p *promotion) promote(ctx context.Context) (diag.Findings, error) {
	for _, region := range p.targets {
		if region.FollowsInput() && len(p.Where.Regions) > 0 {
			return lookup.Refuse("edit the input, and run `fleetgen generate`",
				"region %s has revisions: false, so it follows the input", region.Name), nil
		} else if region.FollowsInput() {
			p.Row(region.Name).Skipped = "it follows the input"
		}
	}
	if p.targets = p.targetsIn(p.Model); len(p.targets) == 0 {
		return nil, nil
	}
	p.started = !p.Store.Started()
	if p.started {
		if refusal, err := p.start(ctx); err != nil || refusal != nil {
			return refusal, err
		}
	}
	p.number = p.Store.NextNumber()
	decide := p.release
	if p.Workload != "" {
		decide = p.hotfix
	}
	revisions, refusal, err := decide()
	if err != nil || refusal != nil {
		return refusal, err
	}
	entries, names := map[string]revision.Entry{}, map[string]bool{}
	for _, region := range p.targets {
		r := revisions[region.Name]
		if refusal := p.checkWithdrawn(region.Name, r); refusal != nil {
			return refusal, nil
		}
		// A promotion that is run again must leave the files as they are.
		if current := p.Store.Current(region.Name).Revision; r.Name != current && !names[r.Name] {
			r.Parent = cmp.Or(r.Parent, current)
			p.Store.Add(r)
			names[r.Name] = true
		}
		entries[region.Name], p.Revision = revision.Entry{Revision: r.Name}, r.Name
	}
	if slices.ContainsFunc(p.targets, func(r *model.Region) bool { return revisions[r.Name].Name != p.Revision }) {
		p.Revision = ""
	}
	return nil, p.Move(entries, move.Request{
		Choose: p.chosen, Workloads: []string{p.Workload}, ListUnchanged: len(p.Images) > 0 || p.Workload != "",
	})
}

// chosen returns the image that the promotion gives a container, or "" if it gives none or cannot tell which.
func (p *promotion) chosen(b model.Build) string {
	if p.choose != nil {
		if image, refusal := p.choose(b); refusal == nil {
			return image
		}
	}
	return ""
}

// isTarget reports whether the promotion is aimed at a region, and has not skipped it.
func (p *promotion) isTarget(region *model.Region) bool {
	row := p.Row(region.Name)
	return row != nil && row.Skipped == ""
}

// targetsIn returns the targets among the regions of a model, in the order of their waves.
func (p *promotion) targetsIn(m *model.Project) []*model.Region {
	return slices.DeleteFunc(m.ByWave(), func(r *model.Region) bool { return !p.isTarget(r) })
}

// checkWithdrawn refuses to give a region what was rolled back or, with Again, reinstates that.
func (p *promotion) checkWithdrawn(region string, r *revision.Revision) diag.Findings {
	current := p.Store.Get(p.Store.Current(region).Revision)
	var builds []string
	for _, b := range r.Builds {
		// A hotfix leaves the region's other builds as they are.
		stays := p.Workload != "" && current.Builds.Has(b.Image) && b.Key != p.Workload
		if p.Store.Withdrawn(b.Image) && !stays && !slices.Contains(builds, b.Image) {
			builds = append(builds, b.Image)
		}
	}
	what := "revision " + r.Name
	switch {
	case builds == nil && !p.Store.Withdrawn(r.Name):
		return nil
	case p.Again:
		p.Store.AddMark(region, revision.Mark{Revision: r.Name, Builds: builds, Again: true, Number: p.number})
		return nil
	case builds != nil:
		what = strings.Join(builds, " and ")
	}
	return diag.Findings{ruleWithdrawn.At(diag.Pos{}, "", what+" was rolled back, and is withdrawn")}
}

// holds sets or lifts the targets' holds, and returns the promotion's warnings.
func (p *promotion) holds() (warnings diag.Findings) {
	changed := p.started && !p.NamesBuilds()
	for _, region := range p.targets {
		row, hold := p.Row(region.Name), p.Model.HoldOf(region.Name)
		before := row.Hold
		switch {
		case p.Hold != "":
			hold = &revision.Hold{Reason: p.Hold}
		case p.Release:
			hold = nil
		case hold != nil:
			warnings = append(warnings, ruleHeld.At(diag.Pos{}, "", "region "+region.Name+" is still held: "+before))
		}
		p.SetHold(region.Name, hold)
		changed = changed || row.Moved() || row.Hold != before || p.Hold != ""
	}
	if !changed {
		warnings = append(warnings, ruleNoPromotion.At(diag.Pos{}, "", "this changes no region's revision or hold"))
	}
	if p.Hold == "" { // with a hold, the user is going back by hand
		warnings = append(warnings, p.earlierWaves()...)
	}
	return warnings
}

// earlierWaves warns if a region gets a build or an edit that an active region of an earlier wave does not run.
func (p *promotion) earlierWaves() diag.Findings {
	var last *model.Region
	for _, region := range p.targets {
		if p.Row(region.Name).Moved() && (last == nil || region.Wave > last.Wave) {
			last = region
		}
	}
	if last == nil {
		return nil
	}
	row, arriving := p.Row(last.Name), map[string]manifest.Image{}
	for _, m := range p.Moves {
		if m.Region == last.Name && m.Changes() {
			arriving[m.Workload] = manifest.SplitImage(m.To)
		}
	}
	lacksBuild := func(b model.Build) bool {
		image, moves := arriving[b.Workload]
		return moves && !sameBuild(image, manifest.SplitImage(b.Image))
	}
	lacksEdit := func(region *model.Region) bool {
		edits := p.Store.Get(row.To).EditsSince(p.Store.Get(p.Store.Current(region.Name).Revision))
		return slices.ContainsFunc(edits, func(e revision.Edit) bool { return slices.Contains(row.Edits, e.Path) })
	}
	var behind []string
	for _, region := range p.Model.ByWave() {
		if region.Wave >= last.Wave || region.State != model.Active || region.FollowsInput() || p.isTarget(region) ||
			!lacksEdit(region) && !slices.ContainsFunc(region.Builds(), lacksBuild) {
			continue
		}
		held := ""
		if reason := p.Model.Hold(region.Name); reason != "" {
			held = ", held: " + reason
		}
		behind = append(behind, fmt.Sprintf("%s (wave %d%s)", region.Name, region.Wave, held))
	}
	if len(behind) == 0 {
		return nil
	}
	message := "an earlier wave does not run this build: " + strings.Join(behind, ", ")
	return diag.Findings{ruleEarlierWave.At(diag.Pos{}, "", message)}
}

// sameBuild compares two images without regard to their registries.
func sameBuild(a, b manifest.Image) bool { return a.Base() == b.Base() && a.Version == b.Version }
