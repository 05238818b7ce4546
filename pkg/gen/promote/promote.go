// Package promote moves image pins and holds, and lists the build that each region should run.
package promote

import (
	"context"
	"path"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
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

// Options is what promote is told. Without a Workload it only sets or lifts holds.
type Options struct {
	Workload string
	// Image is the build, unless From names a region whose build to take.
	Image, From string
	// Regions are promoted even if held. A Wave passes those by.
	Regions []string
	Wave    *int
	// Hold is a reason to hold the regions for, and Release lifts their holds.
	Hold    string
	Release bool
}

// Result is what promote did. If Findings has errors, it did nothing.
type Result struct {
	*gen.Result
	Moves []Move `json:"promotions"`
	// Edited lists the files of regions/ that changed.
	Edited []string `json:"edited"`
}

// Run moves pins and holds, and regenerates.
func Run(ctx context.Context, p *gen.Project, promotion Options) (*Result, error) {
	promoted := &Result{}
	var err error
	promoted.Result, err = p.Edit(ctx, gen.GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.LoadValid()
		if m == nil {
			return nil, findings, err
		}
		if promoted.Moves, findings = promotion.moves(m); findings.HasErrors() {
			return nil, findings, nil
		}
		d, err := p.NewDraft(m.Input)
		if err != nil {
			return nil, nil, err
		}
		d, refusal := d.Apply(pinChanges(promoted.Moves, pinsFile(d))...)
		if refusal != nil {
			return nil, refusal, nil
		}
		d = d.TidyPins()
		promoted.Edited = d.Paths()
		return d.Edits, findings, nil
	})
	if err == nil && promoted.Findings.HasErrors() {
		promoted.Moves, promoted.Edited = nil, nil
	}
	return promoted, err
}

func pinChanges(moves []Move, home string) []edit.Change {
	var changes []edit.Change
	for _, move := range moves {
		if move.To != "" {
			changes = append(changes, edit.Change{Path: tree.Path{"images", move.Region, move.Workload}, Value: move.To, Home: home})
		}
		if move.Released {
			changes = append(changes, edit.Change{Path: tree.Path{"holds", move.Region}, Delete: true})
		} else if move.Hold != "" {
			changes = append(changes, edit.Change{Path: tree.Path{"holds", move.Region}, Value: move.Hold, Home: home})
		}
	}
	return changes
}

// pinsFile is where a new pin goes: images.yaml however it is spelt, or another shared file that has pins.
func pinsFile(d gen.Draft) string {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	for _, source := range d.Sources {
		blank := strings.TrimSpace(string(tree.Text(source.Data))) == "" && !strings.Contains(path.Ext(source.Path), "ml")
		if stem(source.Path) == gen.InputDir+"/images" && !blank {
			return source.Path
		}
	}
	if pins := d.Input.Get("images"); pins != nil && path.Dir(pins.Pos.File) == gen.InputDir && d.Input.Get("regions", path.Base(stem(pins.Pos.File))) == nil {
		return pins.Pos.File
	}
	return gen.InputDir + "/images.yaml"
}

// Rules lists what only promote reports.
func Rules() []diag.Rule { return []diag.Rule{ruleEarlierWave, ruleNoPromotion, ruleHeld} }
