package gen

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
)

var ruleUnreadableOutput = diag.Rule{
	ID: "unreadable-output", Severity: diag.Warning,
	Purpose: "The out/ that plan compares with builds. Where it does not, plan assumes that servers are replaced.",
	Remedy:  "restore out/ from git, or compare with a commit in which it is whole: --against REF",
}

// Plan is what the input would change. If Findings has errors, there is nothing else.
type Plan struct {
	Findings diag.Findings
	Changes  []diff.Change
	// Against is the git ref whose out/ was compared with, or "" for the out/ on disk.
	Against string
	// Regions are those of either side, sorted.
	Regions []string
}

// Reaches reports whether any change has that impact or a worse one.
func (p *Plan) Reaches(impact diff.Impact) bool {
	return len(p.Changes) > 0 && p.Changes[0].Impact.Rank() >= impact.Rank()
}

// Plan compares the input with out/, or with out/ as it is at a git ref. It writes nothing in the project.
func (p *Project) Plan(ctx context.Context, against string) (*Plan, error) {
	old, done, err := p.outputAt(ctx, against)
	if errors.Is(err, gitref.ErrNoCommit) {
		return nil, fmt.Errorf("%w; in CI, check out with fetch-depth: 0", err)
	} else if err != nil {
		return nil, err
	}
	defer done()
	out, err := p.Build()
	if err != nil {
		return nil, err
	}
	plan := &Plan{Findings: out.Findings, Against: against}
	if out.Findings.HasErrors() {
		return plan, nil
	}
	snapshot, err := outdir.Scan(old.Root)
	if err != nil {
		return nil, err
	}
	drift := snapshot.Plan(out.Files, out.Workloads).Drift
	c := newComparison(old, old.previous(snapshot), out, drift)
	if err := c.read(ctx); err != nil {
		return nil, err
	}
	plan.Findings, plan.Regions = append(plan.Findings, c.findings...).Fold(), c.regions()
	plan.Changes = append(diff.Compare(c.before, c.after), settingsChanges(drift)...)
	return plan, nil
}

// outputAt returns a project whose out/ is this one's at a git ref or, for "", on disk. It stays as it is until done.
func (p *Project) outputAt(ctx context.Context, ref string) (at *Project, done func(), err error) {
	if ref == "" {
		unlock, err := outdir.Lock(ctx, p.Root)
		return p, unlock, err
	}
	dir, err := os.MkdirTemp("", "fleetgen-out-")
	if err != nil {
		return nil, nil, err
	}
	done = func() { _ = os.RemoveAll(dir) }
	if err := gitref.Extract(ctx, p.Root, ref, outdir.Name, dir); err != nil {
		done()
		return nil, nil, err
	}
	return &Project{Root: dir, Limits: p.Limits}, done, nil
}

// settingsChanges is one change for all the patches to Argo CD's own ConfigMaps, which are not objects.
func settingsChanges(drift []manifest.Drift) []diff.Change {
	var files []string
	for _, d := range drift {
		if d.Status != manifest.Stray && strings.HasPrefix(d.Path, outdir.Name+"/argocd-settings/") {
			files = append(files, path.Base(d.Path))
		}
	}
	if len(files) == 0 {
		return nil
	}
	what := "to patch Argo CD with by hand: " + strings.Join(files, ", ")
	return []diff.Change{{Kind: "Folder", Name: outdir.Name + "/argocd-settings", Impact: diff.None, Summary: what, Details: []string{what}}}
}
