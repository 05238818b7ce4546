package gen

import (
	"context"
	"errors"
	"slices"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
)

// GenerateOptions are the flags of generate.
type GenerateOptions struct {
	// AllowDisruption turns the refusals into warnings for one run. Only a waiver also gets past check --against.
	AllowDisruption bool
}

// Result is what generate did, or what check found. If Findings has errors, nothing was written.
type Result struct {
	Findings diag.Findings `json:"findings"`
	Drift    []Drift       `json:"files"`
	Regions  int           `json:"regions"`
	Files    int           `json:"total"`
	// OnArgoCD is the kubectl flag that names Argo CD's own cluster.
	OnArgoCD string `json:"-"`

	// notices join the Findings if the change is made.
	notices diag.Findings
}

// Generate brings out/ up to date with the input. It first saves any edits made
// with With, but only if the project generates with them, so a refusal changes nothing.
func (p *Project) Generate(ctx context.Context, options GenerateOptions) (*Result, error) {
	return p.Edit(ctx, options, func() ([]manifest.File, diag.Findings, error) { return nil, nil, nil })
}

// Edit is Generate for commands that change the input. It calls change with the
// project locked, so that what change reads is still there when its result is saved.
func (p *Project) Edit(
	ctx context.Context, options GenerateOptions, change func() ([]manifest.File, diag.Findings, error),
) (*Result, error) {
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
	severity := diag.Error
	if options.AllowDisruption {
		severity = diag.Warning
	}
	result, update, err := p.compare(ctx, severity, "", diag.Error)
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	result.Findings = slices.Concat(findings, result.Findings, result.notices)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, edit.SaveAfter(p.Root, p.edits, update.Apply)
}

// Check is Generate without the writing. An edit that Generate would refuse is a warning beside the drift.
// If against names a git ref, such an edit since that commit is an error.
func (p *Project) Check(ctx context.Context, against string) (*Result, error) {
	unlock, err := outdir.Lock(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if against != "" {
		if against, err = p.History().Base(ctx, against); err != nil {
			return nil, err
		}
	}
	holds := diag.Warning
	if against != "" {
		holds = diag.Error
	}
	result, _, err := p.compare(ctx, diag.Warning, against, holds)
	return result, err
}

// compare builds the project and compares it with out/. A disruption of the baseline
// has the given severity, and a disruption of out/ at the commit against is an error. A broken hold has its own.
func (p *Project) compare(
	ctx context.Context, severity diag.Severity, against string, holds diag.Severity,
) (*Result, *outdir.Update, error) {
	var earlier []manifest.Inventory
	if against != "" {
		var err error
		if earlier, err = p.History().At(ctx, against); err != nil {
			return nil, nil, err
		}
	}
	var snapshot *outdir.Snapshot
	var baseline []manifest.Inventory
	var findings diag.Findings
	scanned := make(chan error, 1)
	go func() {
		var err error
		if snapshot, err = outdir.Scan(p.Root); err == nil {
			baseline, findings = p.Baseline(ctx, snapshot)
		}
		scanned <- err
	}()
	out, err := p.BuildFiles()
	if err := errors.Join(err, <-scanned); err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return &Result{Findings: out.Findings}, nil, nil
	}
	refusals := guard.Refusals(earlier, out.Inventories, out.Model, diag.Error)
	if !Verdict(out.Model, refusals, nil).HasErrors() {
		refusals = append(refusals, guard.Refusals(baseline, out.Inventories, out.Model, severity)...)
	}
	broken, err := p.BrokenHolds(ctx, out.Model, against, holds)
	if err != nil {
		return nil, nil, err
	}
	update := snapshot.Compare(out.Files, out.Inventories)
	findings = Verdict(out.Model, slices.Concat(out.found, findings, update.Findings, refusals, broken), Rules())
	result := &Result{Findings: findings, Regions: len(out.Model.Regions), Files: len(out.Files)}
	if !findings.HasErrors() {
		result.Drift, result.OnArgoCD = update.Drift, shell.OnArgoCD(out.Model.ArgoCDContext())
		result.notices = p.Notices(baseline, out, update.Drift, time.Now())
	}
	return result, update, nil
}
