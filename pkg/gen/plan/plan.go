// Package plan says what the input would change in out/, and what players would notice.
package plan

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

var ruleUnreadableOutput = diag.Rule{
	ID: "unreadable-output", Severity: diag.Warning,
	Purpose: "The out/ that plan compares with builds. Where it does not, plan assumes that servers are replaced.",
	Remedy:  "restore out/ from git, or compare with a commit in which it is whole: --against REF",
}

// Result is what the input would change. If Findings has errors, there is nothing else.
type Result struct {
	Findings diag.Findings `json:"findings"`
	Changes  []diff.Change `json:"changes"`
	// Against is the git ref whose out/ was compared with, or "" for the out/ on disk.
	Against string `json:"against,omitempty"`
	// MonthlyCost has an entry for each currency in which the cost changes.
	MonthlyCost []CostChange `json:"monthlyCost,omitempty"`
	// Regions are those of either side, sorted.
	Regions []string `json:"-"`
}

// Reaches reports whether any change has that impact or a worse one.
func (r *Result) Reaches(impact diff.Impact) bool {
	return len(r.Changes) > 0 && r.Changes[0].Impact.Rank() >= impact.Rank()
}

// Run compares the input with out/, or with out/ as it is at a git ref. It writes nothing in the project.
func Run(ctx context.Context, p *gen.Project, against string) (*Result, error) {
	var commit string
	if against != "" {
		var err error
		if commit, err = p.History().Base(ctx, against); err != nil {
			return nil, err
		}
	}
	old, done, err := p.OutputAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	defer done()
	var snapshot *outdir.Snapshot
	var scan errgroup.Group
	scan.Go(func() (err error) {
		snapshot, err = outdir.Scan(old.Root)
		return err
	})
	out, err := p.BuildFiles()
	if err := errors.Join(err, scan.Wait()); err != nil {
		return nil, err
	}
	plan := &Result{Findings: out.Findings, Against: against}
	if out.Findings.HasErrors() {
		return plan, nil
	}
	drift := snapshot.Compare(out.Files, out.Inventories).Drift
	inventories := old.Inventories(snapshot)
	recorded := manifest.WorkloadsOf(inventories)
	// What generate or check would refuse is part of the plan, even if out/ no longer shows it.
	var baseline []manifest.Inventory
	if commit == "" {
		var findings diag.Findings
		baseline, findings = p.Baseline(ctx, snapshot)
		plan.Findings = append(plan.Findings, findings...)
	} else if len(recorded) == 0 {
		if baseline, err = p.History().At(ctx, commit); err != nil {
			return nil, err
		}
	}
	for _, d := range disruption.Between(manifest.WorkloadsOf(baseline), manifest.WorkloadsOf(out.Inventories)) {
		recorded = append(recorded, d.Workload)
	}
	c := newComparison(old, recorded, out, drift)
	changes, err := c.changes(ctx)
	if err != nil {
		return nil, err
	}
	broken, err := old.BrokenHolds(ctx, out.Model, "", diag.Warning)
	if err != nil {
		return nil, err
	}
	plan.Findings, plan.Regions = slices.Concat(plan.Findings, c.findings, broken).Fold(), c.regions()
	plan.Findings = append(plan.Findings, old.Notices(inventories, out, drift, time.Now())...)
	plan.Changes, plan.MonthlyCost = slices.Concat(changes, settingsChanges(drift)), c.costChanges()
	return plan, nil
}

// settingsChanges is one change for all the patches to Argo CD's own ConfigMaps, which are not objects.
func settingsChanges(drift []outdir.Drift) []diff.Change {
	folder := layout.FromRoot(layout.ArgoCDSettings)
	var files []string
	for _, d := range drift {
		if d.Status != outdir.Stray && path.Dir(d.Path) == folder {
			files = append(files, path.Base(d.Path))
		}
	}
	if len(files) == 0 {
		return nil
	}
	what := "to patch Argo CD with by hand: " + strings.Join(files, ", ")
	return []diff.Change{{Kind: "Folder", Name: folder, Impact: diff.None, Summary: what, Details: []string{what}}}
}

// Rules lists what only plan reports.
func Rules() []diag.Rule { return []diag.Rule{ruleUnreadableOutput} }
