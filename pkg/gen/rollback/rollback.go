// Package rollback returns regions to the revision that they ran before, withdraws the one that they leave, and holds
// them. It reads only the regions' records, and so needs no git history.
package rollback

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/move"
)

var ruleNoRollback = diag.Rule{
	ID: "no-rollback", Severity: diag.Error,
	Purpose: "A rollback finds, in a region's record, an earlier revision that is not withdrawn.",
	Remedy:  "name the build: `fleetgen promote WORKLOAD IMAGE --region REGION --hold REASON`",
}

// Rules lists what only rollback reports.
func Rules() []diag.Rule { return []diag.Rule{ruleNoRollback} }

func refuse(remedy, format string, args ...any) diag.Findings {
	return diag.Findings{ruleNoRollback.At(diag.Pos{}, "", fmt.Sprintf(format, args...)).WithRemedy(remedy)}
}

// Options is what rollback is told.
type Options struct {
	// Where.All reaches only the regions that are on the newest revision.
	Where move.Where
	// Revision, if set, narrows it to the regions that are on that revision.
	Revision string
	// Workloads narrows it to some fleets and services, with their sidecars.
	Workloads []string
	// Reason is added to the hold.
	Reason string
}

// rollback is one run of the command.
type rollback struct {
	Options
	*move.Change
	targets []*model.Region
	// entries has what each region goes back to, and left the revisions that are withdrawn on the way.
	entries map[string]revision.Entry
	left    map[string][]string
}

// Run rolls back, and regenerates.
func Run(ctx context.Context, p *gen.Project, options Options) (*move.Result, error) {
	result, err := move.Apply(ctx, p, func(c *move.Change) (diag.Findings, error) {
		r := rollback{Options: options, Change: c, entries: map[string]revision.Entry{}, left: map[string][]string{}}
		if refusal := r.findTargets(); refusal != nil {
			return refusal, nil
		}
		back := r.wholeRegions
		if len(r.Workloads) > 0 {
			back = r.someWorkloads
		}
		if refusal, err := back(); err != nil || refusal != nil {
			return refusal, err
		}
		if len(r.entries) == 0 {
			return r.nothingToDo(), nil
		}
		r.withdraw()
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	for i, f := range result.Findings {
		if f.Remedy == gen.PromoteFirst {
			result.Findings[i].Remedy = "the earlier revision lacks what this needs: undo the setting, and roll back again"
		}
	}
	return result, nil
}

func (r *rollback) findTargets() (refusal diag.Findings) {
	if r.targets, refusal = r.Targets(r.Where, false); refusal != nil {
		return refusal
	}
	// A withdrawn revision counts even if no region runs it, so that running --all twice goes back only once.
	newest := 0
	for _, region := range r.Model.Regions {
		for i, entry := range r.Store.Records[region.Name].Entries {
			if stored := r.Store.Get(entry.Revision); stored != nil && (i == 0 || r.Store.Withdrawn(entry.Revision)) {
				newest = max(newest, stored.Number)
			}
		}
	}
	r.targets = slices.DeleteFunc(r.targets, func(region *model.Region) bool {
		row := r.Row(region.Name)
		switch {
		case region.Revision == "":
			row.Skipped = "it follows the input, and has no earlier revision"
		case r.Revision != "" && region.Revision != r.Revision:
			row.Skipped = "it does not run revision " + r.Revision
		case r.Revision == "" && r.Where.All && r.Store.Get(region.Revision).Number != newest:
			row.Skipped = "it does not run the newest revision"
		}
		return row.Skipped != ""
	})
	return nil
}

func (r *rollback) wholeRegions() (diag.Findings, error) {
	for _, region := range r.targets {
		if previous := r.Store.Previous(region.Name); previous.Revision == "" {
			r.Row(region.Name).Skipped = "it has no earlier revision that is not withdrawn"
		} else {
			r.entries[region.Name] = revision.Entry{Revision: previous.Revision, Builds: previous.Builds}
			r.left[region.Name] = []string{region.Revision}
		}
	}
	if err := r.Move(r.entries, move.Request{Back: true}); err != nil {
		return nil, err
	}
	for _, row := range r.Regions {
		if row.Emptied {
			return refuse("resume a fleet that the earlier revision has; or, to have no servers, drain "+row.Drained[0]+" first",
				"%s would have no servers: the earlier revision lacks %s, and has no other fleet that serves",
				row.Name, strings.Join(row.Drained, ", ")), nil
		}
	}
	onlyFrozen := len(r.Moves) > 0 &&
		!slices.ContainsFunc(r.Moves, func(m move.Move) bool { return m.Skipped != move.Frozen }) &&
		!slices.ContainsFunc(r.Regions, func(row *move.Region) bool { return len(row.Edits)+len(row.Drained) > 0 })
	if onlyFrozen {
		name := r.Moves[0].Workload
		return refuse("name it, to roll it back", "the last promotion changed only %s, which is frozen", name), nil
	}
	return nil, nil
}

func (r *rollback) nothingToDo() diag.Findings {
	var reasons []string
	for _, row := range r.Regions[:min(len(r.Regions), 5)] {
		why := row.Skipped
		if why == move.Held {
			why = "it is held, so name it with --region"
		}
		reasons = append(reasons, row.Name+": "+why)
	}
	return refuse("", "no region can go back (%s)", strings.Join(reasons, "; "))
}

// withdraw marks what the regions have left, and holds them.
func (r *rollback) withdraw() {
	number, left := r.Store.NextNumber(), slices.Concat(slices.Collect(maps.Values(r.left))...)
	good := slices.DeleteFunc(r.Store.All(), func(g *revision.Revision) bool {
		return slices.Contains(left, g.Name) || !r.Store.Good(g.Name)
	})
	for _, region := range slices.Sorted(maps.Keys(r.entries)) {
		for _, name := range r.left[region] {
			r.Store.AddMark(region, revision.Mark{Revision: name, Builds: r.buildsOnlyIn(name, good), Number: number})
		}
		// A hold that was set by hand stays one, so that a wave's --release does not lift it.
		hold := revision.Hold{Reason: "rolled back from revision " + r.Row(region).From, Rollback: true}
		reason := r.Reason
		if earlier := r.Model.HoldOf(region); earlier != nil {
			hold.Rollback = earlier.Rollback
			_, given, _ := strings.Cut(earlier.Reason, ": ")
			if !earlier.Rollback {
				given = earlier.Reason
			}
			reason = cmp.Or(reason, given)
		}
		if reason != "" {
			hold.Reason += ": " + reason
		}
		r.SetHold(region, &hold)
	}
}

// buildsOnlyIn lists the images of a revision that the rollback concerns, and that no good revision has.
func (r *rollback) buildsOnlyIn(name string, good []*revision.Revision) (images []string) {
	for _, b := range r.Store.Get(name).Builds {
		concerned := r.names(b.Key) || len(r.Workloads) == 0 && !b.Frozen
		// An image in a region's own layer is live. It did not come with the revision, and does not go with it.
		live := b.Override && b.Image == b.Written
		has := func(g *revision.Revision) bool { return g.Builds.Has(b.Image) }
		if concerned && !live && !slices.Contains(images, b.Image) && !slices.ContainsFunc(good, has) {
			images = append(images, b.Image)
		}
	}
	return images
}

// names reports whether the command names a container, or the workload that it is a sidecar of.
func (r *rollback) names(key string) bool {
	owner, _, _ := strings.Cut(key, "/")
	return slices.Contains(r.Workloads, key) || slices.Contains(r.Workloads, owner)
}
