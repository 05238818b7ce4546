// Package rollback returns a region to the builds that it had before the last committed change, and holds it there.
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
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/pin"
)

// holdPrefix starts the reason of every hold that a rollback sets.
const holdPrefix = "rolled back from commit "

var ruleNoRollback = diag.Rule{
	ID: "no-rollback", Severity: diag.Error,
	Purpose: "A rollback finds earlier builds of the region in git, and they are not ones that it has rolled back from.",
	Remedy:  "name the build: `fleetgen promote WORKLOAD IMAGE --region REGION --hold REASON`",
}

// Rules lists what only rollback reports.
func Rules() []diag.Rule { return []diag.Rule{ruleNoRollback} }

func refuse(format string, args ...any) diag.Findings {
	return diag.Findings{ruleNoRollback.At(diag.Pos{}, "", fmt.Sprintf(format, args...))}
}

// Options is what rollback is told.
type Options struct {
	Region string
	// Workloads narrows it to some fleets and services, with their sidecars.
	Workloads []string
	// Reason is added to the hold.
	Reason string
}

// Run pins the earlier builds, holds the region and regenerates.
func Run(ctx context.Context, p *gen.Project, options Options) (*pin.Result, error) {
	return pin.Apply(ctx, p, func(m *model.Project) ([]pin.Move, diag.Findings, error) {
		region, refusal := lookup.Region(m, options.Region)
		if refusal != nil {
			return nil, refusal, nil
		}
		builds := region.BuildsByKey()
		for _, name := range options.Workloads {
			if builds[name] == nil {
				return nil, lookup.Unknown("fleet or service in "+region.Name, name, slices.Collect(maps.Keys(builds))), nil
			}
		}
		changes, refusal, err := lastChanges(ctx, p.Root, region, options.Workloads)
		if err != nil || refusal != nil {
			return nil, refusal, err
		}
		moves, refusal := options.moves(m, builds, changes)
		return moves, refusal, nil
	})
}

func (o Options) moves(
	m *model.Project, builds map[string][]model.Build, changes []change,
) ([]pin.Move, diag.Findings) {
	var moves []pin.Move
	var skipped []string
	for _, c := range changes {
		first := builds[c.key][0]
		move := pin.Move{Region: o.Region, Workload: c.key, From: model.Images(builds[c.key])}
		switch {
		case first.CanaryOf != "":
			move.Skipped = `a canary takes no pin; change its image, or set its state to "draining"`
		case first.Raw:
			move.Skipped = "a container under pod takes no pin; change its image"
		case first.Owner.Frozen && len(o.Workloads) == 0:
			move.Skipped = "frozen; name it to roll it back"
		case c.wasRollback:
			return nil, refuse("the last change to %s was itself a rollback, from %s", c.key, c.before[0])
		case len(c.before) > 1:
			return nil, refuse("the clusters of %s ran different builds of %s before: %s",
				o.Region, c.key, strings.Join(c.before, " and "))
		default:
			move.To = c.before[0]
		}
		if move.Skipped != "" {
			skipped = append(skipped, c.key+": "+move.Skipped)
		}
		moves = append(moves, move)
	}
	if len(skipped) == len(moves) {
		return nil, refuse("commit %.7s changed nothing that a rollback moves (%s)",
			changes[0].commit, strings.Join(skipped, "; "))
	}
	hold := fmt.Sprintf("%s%.7s", holdPrefix, changes[0].commit)
	if len(o.Workloads) > 0 { // each rollback changes the hold, which is how a later one knows it in the history
		hold += " (" + strings.Join(o.Workloads, ", ") + ")"
	}
	earlier := m.Hold(o.Region)
	if strings.HasPrefix(earlier, holdPrefix) {
		_, earlier, _ = strings.Cut(earlier, ": ")
	}
	if reason := cmp.Or(o.Reason, earlier); reason != "" {
		hold += ": " + reason
	}
	for i := range moves {
		moves[i].Hold = hold
	}
	return moves, nil
}
