package gen

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/gate"
	"fleetgen/pkg/gen/internal/verify"
)

// DefaultVerifyTimeout is how long each of Verify's waits may take.
const DefaultVerifyTimeout = verify.DefaultTimeout

// VerifyOptions say what Verify tests, and on what.
type VerifyOptions struct {
	// Backend is chosen by whether Docker answers, if empty.
	Backend gate.Backend
	// Regions narrows the run. Empty means all.
	Regions []string
	// Assets is the folder with etcd and kube-apiserver.
	Assets string
	// CRDDir and the project's own folder of CRDs are used in preference to pinned downloads.
	CRDDir        string
	Timeout       time.Duration
	KeepOnFailure bool
	Overrides     gate.Overrides
	// Observer may be nil.
	Observer gate.Observer
}

// Verify applies out/, as it is on disk, to a disposable cluster. The input gives
// only the facts about each cluster. An error means that there was nothing to test.
func (p *Project) Verify(ctx context.Context, o VerifyOptions) (gate.Report, error) {
	return p.verifyWith(o.Regions, func(plan verify.Plan, projectCRDs string) gate.Report {
		options := verify.Options{
			Backend: o.Backend, Assets: o.Assets, Timeout: o.Timeout,
			KeepOnFailure: o.KeepOnFailure, Overrides: o.Overrides, Observer: o.Observer,
		}
		if projectCRDs != "" {
			options.CRDDirs = []string{filepath.Join(p.Root, projectCRDs)}
		}
		if o.CRDDir != "" {
			options.CRDDirs = append(options.CRDDirs, o.CRDDir)
		}
		return verify.Run(ctx, plan, options)
	})
}

func (p *Project) verifyWith(regions []string, run func(plan verify.Plan, projectCRDs string) gate.Report) (gate.Report, error) {
	m, findings, err := p.Load()
	if err != nil || findings.HasErrors() {
		return unreadable(inputDir, findings), err
	}
	plan, findings, err := p.verifyPlan(m, regions)
	if err != nil || findings.HasErrors() {
		return unreadable("out", underOut(findings).Fold()), err
	}
	report := run(plan, m.CRDs)
	underOut(report.Findings)
	return report, nil
}

// underOut makes positions that are relative to out/ relative to the project, and returns findings.
func underOut(findings diag.Findings) diag.Findings {
	for i := range findings {
		if f := &findings[i]; f.File != "" {
			f.File = "out/" + f.File
		}
	}
	return findings
}

// unreadable is the report of a run that a folder's errors stopped before any cluster started.
func unreadable(folder string, findings diag.Findings) gate.Report {
	for _, f := range findings {
		if f.Severity == diag.Error {
			diagnosis := gate.Diagnosis{Cause: f.Rule, Fault: gate.Manifests, Summary: fmt.Sprintf("%s: %s", f.Pos, f.Message), Remedy: f.Remedy}
			failure := &gate.Failure{Error: diagnosis.Summary, Diagnosis: diagnosis}
			return gate.Report{Findings: findings, Steps: []gate.Step{{Scope: folder, Name: "read", Failure: failure}}}
		}
	}
	return gate.Report{}
}
