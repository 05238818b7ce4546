package gen

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
)

// GenerateOptions are the flags of generate.
type GenerateOptions struct {
	// AllowDisruption lets through the edits that empty a workload or drop a Fleet that is not draining.
	AllowDisruption bool
}

// Result is what generate did, or what check found. If Findings has errors, nothing was written.
type Result struct {
	Findings diag.Findings
	Drift    []manifest.Drift
	Regions  int
	Files    int
}

// Generate brings out/ up to date with the input. It first saves any edits made
// with With, but only if the project generates with them, so a refusal changes nothing.
func (p *Project) Generate(ctx context.Context, options GenerateOptions) (*Result, error) {
	return p.Edit(ctx, options, func() ([]manifest.File, diag.Findings, error) { return nil, nil, nil })
}

// Edit is Generate for commands that change the input. It calls edit with the
// project locked, so that what edit reads is still there when its result is saved.
func (p *Project) Edit(ctx context.Context, options GenerateOptions, edit func() ([]manifest.File, diag.Findings, error)) (*Result, error) {
	unlock, err := outdir.Lock(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	edits, findings, err := edit()
	if err != nil || findings.HasErrors() {
		return &Result{Findings: findings}, err
	}
	p = p.With(edits...)
	result, plan, err := p.compare(options.AllowDisruption, diag.Error)
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	result.Findings = append(findings, result.Findings...)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := p.save(); err != nil {
		return nil, err
	}
	return result, plan.Apply()
}

// Check is Generate without the writing. An edit that Generate would refuse is a warning beside the drift.
func (p *Project) Check(ctx context.Context) (*Result, error) {
	unlock, err := outdir.Lock(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	result, _, err := p.compare(false, diag.Warning)
	return result, err
}

func (p *Project) compare(allowDisruption bool, disruption diag.Severity) (*Result, *outdir.Plan, error) {
	var snapshot *outdir.Snapshot
	scanned := make(chan error, 1)
	go func() {
		var err error
		snapshot, err = outdir.Scan(p.Root)
		scanned <- err
	}()
	out, err := p.build(false)
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return &Result{Findings: out.Findings}, nil, nil
	}
	if err := <-scanned; err != nil {
		return nil, nil, err
	}
	plan := snapshot.Plan(out.Files, out.Workloads)
	findings := slices.Concat(out.Findings, plan.Findings)
	if !allowDisruption {
		findings = append(findings, refusals(p.previous(snapshot), out, disruption)...)
	}
	result := &Result{Findings: findings.Fold(), Regions: len(out.Model.Regions), Files: len(out.Files)}
	if !findings.HasErrors() {
		result.Drift = plan.Drift
	}
	return result, plan, nil
}

// previous returns the workloads in the present out/: by its index or, where that is lost, by what still builds.
func (p *Project) previous(snapshot *outdir.Snapshot) []manifest.Workload {
	workloads, known := snapshot.Workloads()
	if !known {
		deployed, _ := ReadOutput(os.DirFS(filepath.Join(p.Root, outdir.Name))) // what does not build is about to be mended
		for _, target := range deployed.Targets {
			workloads = append(workloads, target.Workloads()...)
		}
	}
	return workloads
}
