// Package promote chooses the images and holds of a promotion, and lists the build that each region should run.
package promote

import (
	"context"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/pin"
)

var (
	ruleEarlierWave = diag.Rule{
		ID: "earlier-wave", Severity: diag.Warning,
		Purpose: "A build reaches a wave after the waves before it.",
		Remedy:  "promote it there first, unless this is a rollback or a fix for one region",
	}
	ruleNoPromotion = diag.Rule{
		ID: "no-promotion", Severity: diag.Warning,
		Purpose: "A promotion changes what some region runs.",
		Remedy:  "check the image and the regions; `fleetgen promote` shows what each runs",
	}
	ruleHeld = diag.Rule{
		ID: "held-region", Severity: diag.Warning,
		Purpose: "A region that is promoted by name is not held, or stays so on purpose.",
		Remedy:  "add --release, so that wave promotions reach it again",
	}
)

// Options is what promote is told. With none of Images, From and Tag it only sets or lifts holds.
type Options struct {
	// Workload names one container, as its pin does. Without it, Images or From decide which containers move.
	Workload string
	// Images are the builds, unless From names a region whose builds to take, or Tag is another tag for the Workload.
	Images    []string
	From, Tag string
	// Regions are promoted even if they are on hold. A Wave skips those.
	Regions []string
	Wave    *int
	// Hold is a reason to hold the regions for, and Release lifts their holds.
	Hold    string
	Release bool
}

// MovesBuilds reports whether the options name a build in any way.
func (o Options) MovesBuilds() bool { return len(o.Images) > 0 || o.From != "" || o.Tag != "" }

// wholeRegion reports whether the promotion takes all that the From region runs.
func (o Options) wholeRegion() bool { return o.From != "" && o.Workload == "" }

// Run moves pins and holds, and regenerates.
func Run(ctx context.Context, p *gen.Project, options Options) (*pin.Result, error) {
	return pin.Apply(ctx, p, func(m *model.Project) ([]pin.Move, diag.Findings, error) {
		moves, findings := options.plan(m)
		return moves, findings, nil
	})
}

// Rules lists what only promote reports.
func Rules() []diag.Rule { return []diag.Rule{ruleEarlierWave, ruleNoPromotion, ruleHeld} }
