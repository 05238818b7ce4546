// Package verify applies out/ to a disposable cluster, and explains what fails.
package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/layout"
	"fleetgen/pkg/gen/verify/internal/kind"
)

// DefaultTimeout is how long each wait may take.
const DefaultTimeout = 3 * time.Minute

// Options say what Run tests, and on what.
type Options struct {
	// Backend is chosen by whether Docker answers, if empty.
	Backend Backend
	// Regions narrows the run. Empty means all.
	Regions []string
	// Assets is the folder with etcd and kube-apiserver.
	Assets string
	// CRDDirs hold CRDs to use in preference to the project's own, and to Downloads. A later folder wins.
	CRDDirs       []string
	Downloads     apiserver.Downloads
	Timeout       time.Duration
	KeepOnFailure bool
	Overrides     Overrides
	// Observer may be nil.
	Observer Observer
}

// Run applies out/, as it is on disk, to a disposable cluster. The input gives
// only the facts about each cluster. An error means that there was nothing to test.
func Run(ctx context.Context, p *gen.Project, options Options) (Report, error) {
	m, findings, err := p.Load()
	if err != nil || findings.HasErrors() {
		return unreadable(gen.InputDir, findings), err
	}
	plan, findings, err := readDeployment(p, m, options.Regions)
	if err != nil || findings.HasErrors() {
		return unreadable(layout.Out, underOut(findings).Fold()), err
	}
	if m.CRDs != "" {
		options.CRDDirs = slices.Concat([]string{filepath.Join(p.Root, m.CRDs)}, options.CRDDirs)
	}
	report := runBackend(ctx, plan, options)
	underOut(report.Findings)
	return report, nil
}

// underOut makes positions that are relative to out/ relative to the project, and returns findings.
func underOut(findings diag.Findings) diag.Findings {
	for i := range findings {
		if f := &findings[i]; f.File != "" {
			f.File = layout.FromRoot(f.File)
		}
	}
	return findings
}

// unreadable is the report of a run that a folder's errors stopped before any cluster started.
func unreadable(folder string, findings diag.Findings) Report {
	for _, f := range findings {
		if f.Severity == diag.Error {
			diagnosis := Diagnosis{
				Cause: f.Rule, Fault: Manifests, Summary: fmt.Sprintf("%s: %s", f.Pos, f.Message), Remedy: f.Remedy,
			}
			failure := &Failure{Error: diagnosis.Summary, Diagnosis: diagnosis}
			return Report{Findings: findings, Steps: []Step{{Scope: folder, Name: "read", Failure: failure}}}
		}
	}
	return Report{}
}

// runBackend starts clusters, tests the plan on them and removes them, even once ctx is
// cancelled. Whatever fails is in the report.
func runBackend(ctx context.Context, plan deployment, options Options) Report {
	backend := options.Backend
	if backend == "" {
		backend = APIServer
		if options.Overrides.Any() || kind.DockerAnswers(ctx) == nil {
			backend = Kind
		}
	}
	r := newRun(backend, options)
	if backend == Kind {
		r.onKind(ctx, r.prepare(plan))
	} else {
		r.onAPIServer(ctx, r.prepare(plan))
	}
	return r.finish()
}
