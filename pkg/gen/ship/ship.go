// Package ship takes a revision through every wave, and rolls it back if it fails.
//
// The package joins promote, status and rollback. Only a definite failure causes a rollback: doubt stops the release.
package ship

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/layout"
	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
	"fleetgen/pkg/gen/rollback"
	"fleetgen/pkg/gen/status"
)

// holdReason ends the reason of each hold that ship sets. The next release lifts such a hold, and no other.
const holdReason = "it failed while shipping"

// errRefused ends a run whose findings have errors.
var errRefused = errors.New("a promotion was refused")

// Options is what ship is told.
type Options struct {
	// Images are the new builds. With none, the revision is the input as it is now.
	Images []string
	// Timeout is for each wave's arrival, and Soak is how long each wave's servers are then watched.
	Timeout, Soak time.Duration
	// Again allows a revision or a build that was rolled back.
	Again bool
	// Kubeconfig is a file. Empty means the files that kubectl reads.
	Kubeconfig string
	// Progress is called whenever the result may have changed.
	Progress func(*Result)

	// look stands in for status.Run, and followEvery for the time between two questions to the remote.
	look        func(context.Context, *gen.Project, status.Options) (*status.Report, diag.Findings, error)
	followEvery time.Duration
}

// run is one run of the command.
type run struct {
	Options
	*Result
	branch      *branch
	projectName string
}

// Run ships. An error means that nothing was pushed. What goes wrong later is the result's Outcome.
func Run(ctx context.Context, p *gen.Project, options Options) (*Result, error) {
	if options.look == nil {
		options.look, options.followEvery = status.Run, 10*time.Second
	}
	r := &run{Options: options, Result: &Result{}}
	m, findings, err := p.Load()
	if m == nil {
		return &Result{Outcome: Refused, Findings: findings}, err
	}
	if r.branch, err = openBranch(ctx, p, m.Git); err != nil {
		return nil, err
	}
	defer r.branch.close(ctx)
	switch err := r.ship(ctx); {
	case r.Outcome == Failed && err != nil:
		r.Reason += "; the rollback is not confirmed: " + err.Error()
	case errors.Is(err, errRefused):
		r.Outcome = Refused
	case err != nil && ctx.Err() != nil:
		r.Outcome, r.Reason = Stopped, "it was interrupted"
	case err != nil:
		r.Outcome, r.Reason = Stopped, err.Error()
	}
	return r.Result, nil
}

func (r *run) ship(ctx context.Context) error {
	m, err := r.load()
	if err != nil {
		return err
	}
	r.projectName = m.Name
	var waves []int
	for _, region := range m.ByWave() {
		row := &Region{Name: region.Name, Wave: region.Wave, Revision: region.Revision, State: Waiting}
		if skip(row, m, region); row.State != Skipped {
			waves = append(waves, region.Wave)
		}
		r.Regions = append(r.Regions, row)
	}
	if len(waves) == 0 {
		return errors.New("every region is held or follows the input, so there is nowhere to ship")
	}
	if err := r.checkAccess(ctx); err != nil {
		return err
	}
	last, err := r.lastStep(ctx, ".*")
	if err != nil {
		return err
	}
	r.Outcome = NothingNew
	for _, wave := range slices.Compact(waves) {
		moved, err := r.promote(ctx, wave)
		if errors.Is(err, errRefused) && last.name == stepRolledBack && r.Revision == "" {
			return r.resumeRollback(ctx, m, last)
		} else if err != nil {
			return err
		}
		regions := r.in(func(region *Region) bool { return region.Wave == wave })
		if len(regions) > 0 && (moved || r.unproven(wave, last)) {
			if err := r.prove(ctx, wave, regions); err != nil || r.Outcome == Failed {
				return err
			}
			r.Outcome = Shipped
		}
		setState(regions, Passed)
	}
	if r.Outcome == NothingNew {
		return nil
	}
	return r.branch.publish(ctx, func() (string, error) {
		_, err := r.reload()
		return r.message(stepPassed, "Finish shipping revision "+r.Revision), err
	})
}

// heldByShip reports whether ship's own rollback holds the region.
func heldByShip(m *model.Project, region string) bool {
	hold := m.HoldOf(region)
	return hold != nil && hold.Rollback && strings.HasSuffix(hold.Reason, holdReason)
}

// skip takes a region out of the release if a person holds it, or if it has no revisions.
func skip(row *Region, m *model.Project, region *model.Region) {
	if region.FollowsInput() {
		row.State, row.Why = Skipped, "it follows the input"
	} else if hold := m.Hold(region.Name); hold != "" && !heldByShip(m, region.Name) {
		row.State, row.Why = Skipped, "held: "+hold
	}
}

// load reads the project in the worktree. An error in one region may be just what a promotion mends.
func (r *run) load() (*model.Project, error) {
	m, findings, err := r.branch.project.Load()
	if m == nil {
		r.Findings = findings
		return nil, cmp.Or(err, errRefused)
	}
	return m, nil
}

// reload also makes sure that nobody else has moved the release's regions, so that ship never undoes their work.
func (r *run) reload() (*model.Project, error) {
	m, err := r.load()
	if err != nil {
		return nil, err
	}
	for _, row := range r.in(func(*Region) bool { return true }) {
		region := m.Region(row.Name)
		if region == nil {
			row.State, row.Why = Skipped, "it has been removed"
		} else if row.State == Waiting {
			skip(row, m, region)
		}
		if row.State == Skipped {
			continue
		}
		// A project's first promotion gives every region a revision.
		if row.Revision != "" && region.Revision != row.Revision && region.Revision != r.Revision {
			return nil, fmt.Errorf("someone else has put %s on revision %s", row.Name, region.Revision)
		}
		row.Revision = region.Revision
	}
	return m, nil
}

// promote pushes the revision to one wave, and reports whether that took a commit. The first wave makes the revision.
func (r *run) promote(ctx context.Context, wave int) (moved bool, err error) {
	first := r.Revision == ""
	var regions []*Region
	var result *move.Result
	err = r.branch.publish(ctx, func() (string, error) {
		moved, result = false, nil
		m, err := r.reload()
		if regions = r.in(func(region *Region) bool { return region.Wave == wave }); err != nil || len(regions) == 0 {
			return "", err
		}
		options := promote.Options{Where: move.Where{Regions: names(regions)}, To: r.Revision}
		if first {
			options.To, options.Images, options.Again, options.StartsRelease = "", r.Images, r.Again, true
		}
		if result, err = r.done(promote.Run(ctx, r.branch.project, options)); err != nil {
			return "", err
		}
		if r.Revision = result.Revision; r.Revision == "" {
			return "", fmt.Errorf("the regions of wave %d would get different revisions", wave)
		}
		if moved = len(result.Edited) > 0; !moved {
			return "", nil
		}
		release := promote.Options{Release: true}
		for _, row := range result.Regions {
			if row.Moved() && heldByShip(m, row.Name) {
				release.Where.Regions = append(release.Where.Regions, row.Name)
			}
		}
		if release.Where.IsSet() {
			_, err = r.done(promote.Run(ctx, r.branch.project, release))
		}
		subject := fmt.Sprintf("Ship revision %s to wave %d", r.Revision, wave)
		return r.message(strconv.Itoa(wave), subject, changes(result)...), err
	})
	if err != nil || result == nil {
		return false, err
	}
	r.warn(result)
	for _, region := range regions {
		region.Revision = r.Revision
	}
	return moved, nil
}

// changes lists the builds and the edits that a promotion moves, once each.
func changes(result *move.Result) (lines []string) {
	for _, m := range result.Moves {
		if m.Changes() {
			lines = append(lines, m.Workload+": "+m.To)
		}
	}
	for _, region := range result.Regions {
		lines = append(lines, region.Edits...)
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// done turns the errors among a command's findings into errRefused.
func (r *run) done(result *move.Result, err error) (*move.Result, error) {
	if err == nil && result.Findings.HasErrors() {
		r.Findings, err = append(r.Findings, result.Findings...), errRefused
	}
	return result, err
}

// warn keeps a command's new warnings, such as of a sync window. It drops those that only a person's promotion needs.
func (r *run) warn(result *move.Result) {
	argoCD := layout.FromRoot(layout.ArgoCD)
	if slices.ContainsFunc(result.Drift, func(d gen.Drift) bool { return strings.HasPrefix(d.Path, argoCD+"/") }) {
		r.Owed = fmt.Sprintf("%s changed: pull and run `kubectl apply -k %[1]s %s`, unless a root Application syncs it",
			argoCD, result.OnArgoCD)
	}
	for _, f := range result.Findings {
		known := slices.ContainsFunc(r.Findings, func(old diag.Finding) bool {
			return old.Message == f.Message && slices.Equal(old.Regions, f.Regions)
		})
		if !known && f.Rule != "no-promotion" && f.Rule != "held-region" {
			r.Findings = append(r.Findings, f)
		}
	}
}

// unproven reports whether a wave that had the revision already must still be watched. The step is the last one of an
// earlier run.
func (r *run) unproven(wave int, last step) bool {
	if last.revision == r.Revision {
		reached, unfinished := last.wave()
		return unfinished && wave >= reached
	}
	// A person promoted it. The wave must pass before the revision goes any further.
	return r.in(func(region *Region) bool { return region.Revision != r.Revision }) != nil
}

// prove waits for a wave and soaks it. On a definite failure it rolls back.
func (r *run) prove(ctx context.Context, wave int, regions []*Region) error {
	promoted, err := r.lastStep(ctx, r.Revision+" "+strconv.Itoa(wave))
	passed, otherErr := r.lastStep(ctx, ".* "+stepPassed)
	if err := cmp.Or(err, otherErr); err != nil {
		return err
	}
	// A workload that is as it was at the last good release is no part of this one, and cannot fail it.
	options := status.Options{Soak: r.Soak}
	if promoted.commit != "" && passed.commit != "" {
		options.Since = []string{promoted.commit + "^", passed.commit}
	}
	setState(regions, Arriving)
	report, err := r.watch(ctx, regions, r.Timeout, options)
	if err != nil || report.Verdict == status.Passed {
		return err
	}
	if r.Cause = report; report.Verdict != status.Failed {
		return fmt.Errorf("wave %d: %s", wave, r.doubt(report))
	}
	r.Outcome, r.Reason = Failed, fmt.Sprintf("revision %s failed in wave %d", r.Revision, wave)
	return r.rollBack(ctx)
}

// doubt says why a watch ended with no verdict.
func (r *run) doubt(report *status.Report) string {
	switch {
	case len(report.Unreadable) > 0:
		return "a cluster cannot be read"
	case report.Verdict == status.Untried:
		return "the trial could not run the build"
	case report.Verdict == status.Soaking:
		return "the soak ended in doubt"
	}
	return "it has not arrived after " + r.Timeout.String()
}

// rollBack takes back every region that is on the revision, so a second call takes back none.
func (r *run) rollBack(ctx context.Context) error {
	setState(r.in(func(region *Region) bool { return region.Revision == r.Revision }), NotRolledBack)
	var causes []string
	for _, w := range r.Cause.Workloads() {
		if w.Failed || w.Trouble != "" {
			causes = append(causes, fmt.Sprintf("%s in %s: %s", w.Name, w.Place, cmp.Or(w.Reason, w.Cause)))
		}
	}
	var result *move.Result
	err := r.branch.publish(ctx, func() (_ string, err error) {
		options := rollback.Options{Where: move.Where{All: true}, Revision: r.Revision, Reason: holdReason}
		result, err = r.done(rollback.Run(ctx, r.branch.project, options))
		return r.message(stepRolledBack, "Roll back revision "+r.Revision, causes...), err
	})
	if errors.Is(err, errRefused) {
		return errors.New("it was refused")
	} else if err != nil {
		return err
	}
	r.warn(result)
	rows := map[string]*move.Region{}
	for _, row := range result.Regions {
		rows[row.Name] = row
	}
	for _, region := range r.Regions {
		if row := rows[region.Name]; row != nil && row.Moved() {
			region.State, region.Revision, region.Why, region.Look = RollingBack, row.To, "", nil
		} else if row != nil && region.State == NotRolledBack {
			region.Why = row.Skipped
		}
	}
	return r.awaitRollback(ctx, r.branch.tip, r.Timeout)
}

// awaitRollback only waits. Whatever it sees, a rollback is never rolled back.
func (r *run) awaitRollback(ctx context.Context, commit string, wait time.Duration) error {
	regions := r.in(func(region *Region) bool { return region.State == RollingBack })
	report, err := r.watch(ctx, regions, wait, status.Options{Since: []string{commit + "^"}})
	switch {
	case err != nil:
		return err
	case report.Verdict == status.Failed:
		return errors.New("it has failed too")
	case report.Verdict != status.Passed:
		return errors.New(r.doubt(report))
	}
	setState(regions, RolledBack)
	return nil
}

// resumeRollback follows a refused promotion. If the rollback of an earlier run has not arrived, it waits for that.
func (r *run) resumeRollback(ctx context.Context, m *model.Project, last step) error {
	regions := r.in(func(region *Region) bool { return heldByShip(m, region.Name) })
	withdrawn := slices.ContainsFunc(r.Findings, func(f diag.Finding) bool { return f.Rule == "withdrawn" })
	if regions == nil || !withdrawn {
		return errRefused
	}
	if err := r.branch.update(ctx); err != nil {
		return err
	}
	if setState(regions, RollingBack); r.awaitRollback(ctx, last.commit, 0) == nil {
		return errRefused
	}
	r.Revision, r.Findings = last.revision, nil
	r.Outcome, r.Reason = Failed, fmt.Sprintf("revision %s failed in an earlier run (see %.7s)", r.Revision, last.commit)
	return r.awaitRollback(ctx, last.commit, r.Timeout)
}
