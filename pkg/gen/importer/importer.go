// Package importer adopts the manifests that a region runs today as input that generates them again.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/importer/internal/adopt"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/check/rulebooks"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/onboard"
)

// Options say what to import, and where it runs.
type Options struct {
	// Dir is the project's folder, which is created if need be. Relative paths start from Dir, if that folder exists.
	Dir string
	// Paths are files, folders, kustomizations, a chart, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	Helm  Helm
	adopt.Target
	// Name and GitURL are for a new project, as for init.
	Name, GitURL string
	Limits       gen.Limits
}

// Result is what import wrote, and how its output differs from the source. If Findings has errors, nothing was written.
type Result struct {
	onboard.Result
	adopt.Adoption
}

// Run adds a region that generates existing manifests again, having proved in memory that no server
// would be replaced. It only creates files, and none in out/: placeholders may have to be filled in first.
func Run(ctx context.Context, options Options) (*Result, error) {
	if err := onboard.CheckRegionName(options.Region); err != nil {
		return nil, err
	}
	reading := options.sourceOptions()
	in, err := source.Read(reading, options.Paths...)
	if err == nil {
		err = options.renderChart(reading, in)
	}
	if err != nil {
		return nil, err
	}
	if in.Findings.HasErrors() {
		return refused(in.Findings), nil
	}
	into, err := openDestination(ctx, options)
	if err != nil {
		return nil, err
	}
	if into.fresh == nil {
		unlock, err := outdir.Lock(ctx, into.Root)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if err := into.load(options.Region); err != nil {
		return nil, err
	}
	if into.before.Findings.HasErrors() {
		return refused(into.before.Findings), nil
	}
	for _, problem := range check.GivenPlatform(options.Platform, into.before.Model.Versions.Agones) {
		if problem.Rule.Severity == diag.Error {
			return nil, fmt.Errorf("%s: %s", problem.Message, problem.Remedy)
		}
	}
	result, files, err := into.adopt(in, options.Target)
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	if err := cmp.Or(ctx.Err(), into.refuseExisting(files...)); err != nil {
		return nil, err
	}
	return result, edit.Save(into.Root, files)
}

// refused keeps the errors alone, since the warnings describe an import that was written.
func refused(findings diag.Findings) *Result {
	errs := slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool { return f.Severity != diag.Error })
	return &Result{Result: onboard.Result{Findings: errs.Fold()}}
}

// adopt works out the files that add the region, and proves them.
func (d *destination) adopt(in *source.Input, target adopt.Target) (*Result, []manifest.File, error) {
	existing, noNamespace := adopt.Read(in.Objects(), target)
	d.completeSource(existing)
	checked := rulebooks.New(check.Options{Skip: d.before.Model.SkipKinds}).
		Check(check.Set{Objects: existing.Objects, Platform: d.platform(existing.Platform)})
	findings := append(existing.Refusals(checked, gen.Rules()), in.Findings...)
	if findings.HasErrors() {
		return refused(findings), nil, nil
	}
	if noNamespace != nil {
		return nil, nil, noNamespace
	}
	draft := adopt.NewDraft(existing, adopt.Project{Model: d.before.Model, New: d.fresh != nil, Sources: d.sources})
	files, after, err := d.generate(draft, target.Region)
	if err != nil {
		return nil, nil, err
	}
	if after.Findings.HasErrors() {
		for _, f := range after.Findings {
			findings = append(findings, draft.Trace(f))
		}
		return refused(findings), nil, nil
	}
	var generated []*manifest.Object
	for _, t := range after.Targets {
		if t.Region == target.Region {
			generated = append(generated, t.Objects...)
		}
	}
	differences, broken := existing.Prove(generated)
	broken = append(broken, adopt.ProveOthers(d.before.Files, after.Files)...)
	if broken.HasErrors() {
		return refused(broken), nil, nil
	}
	warnings := slices.DeleteFunc(after.Findings, func(f diag.Finding) bool {
		return !slices.Contains(f.Regions, target.Region)
	})
	result := &Result{
		Result: onboard.Result{
			Findings: slices.Concat(findings, draft.Waived(), warnings).Fold(), Files: manifest.Paths(files),
		},
		Adoption: adopt.Adoption{
			Adopted: draft.Adopted(), LeftOut: existing.LeftOut,
			Differences: differences, Unrendered: existing.Unrendered(),
		},
	}
	result.listNextSteps(existing, draft, after)
	return result, files, nil
}

// generate builds the project with the draft, and again for as long as the draft can allow for what is found.
func (d *destination) generate(draft *adopt.Draft, region string) ([]manifest.File, *gen.Output, error) {
	for {
		if conflicts := draft.Conflicts(); len(conflicts) > 0 {
			return nil, &gen.Output{Findings: conflicts}, nil
		}
		files := slices.Concat(draft.Files(), d.skeleton())
		if d.before.Model.Revisions.Started() {
			// Its wave's revision would replace the servers that the region runs today.
			own, err := d.With(files...).OwnRevision(region)
			if err != nil {
				return nil, nil, err
			}
			files = append(files, own...)
		}
		out, err := d.With(files...).Build()
		if err != nil || !draft.Allow(out.Findings, gen.Rules()) {
			return files, out, err
		}
	}
}

// Difference is one thing that the first sync changes.
type Difference = adopt.Difference

// Rules lists what only import reports.
func Rules() []diag.Rule { return adopt.Rules() }
