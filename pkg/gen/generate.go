package gen

import (
	"context"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/edit"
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
	Findings diag.Findings `json:"findings"`
	Drift    []Drift       `json:"files"`
	Regions  int           `json:"regions"`
	Files    int           `json:"total"`
}

// Generate brings out/ up to date with the input. It first saves any edits made
// with With, but only if the project generates with them, so a refusal changes nothing.
func (p *Project) Generate(ctx context.Context, options GenerateOptions) (*Result, error) {
	return p.Edit(ctx, options, func() ([]manifest.File, diag.Findings, error) { return nil, nil, nil })
}

// Edit is Generate for commands that change the input. It calls change with the
// project locked, so that what change reads is still there when its result is saved.
func (p *Project) Edit(ctx context.Context, options GenerateOptions, change func() ([]manifest.File, diag.Findings, error)) (*Result, error) {
	unlock, err := outdir.Lock(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	edits, findings, err := change()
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
	if err := edit.Save(p.Root, p.edits); err != nil {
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
	out, err := p.BuildFiles()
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
		findings = append(findings, refusals(p.RecordedWorkloads(snapshot), out, disruption)...)
	}
	result := &Result{Findings: findings.Fold(), Regions: len(out.Model.Regions), Files: len(out.Files)}
	if !findings.HasErrors() {
		result.Drift = plan.Drift
	}
	return result, plan, nil
}
