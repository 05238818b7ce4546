package gen

import (
	"context"
	"path"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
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

// Promotion is what promote is told. Without a Workload it only sets or lifts holds.
type Promotion struct {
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

// Promoted is what promote did. If Findings has errors, it did nothing.
type Promoted struct {
	*Result
	Moves []model.Move
	// Edited lists the files of regions/ that changed.
	Edited []string
}

// Promote moves pins and holds, and regenerates.
func (p *Project) Promote(ctx context.Context, promotion Promotion) (*Promoted, error) {
	promoted := &Promoted{}
	var err error
	promoted.Result, err = p.Edit(ctx, GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.loadWhole()
		if m == nil {
			return nil, findings, err
		}
		if promoted.Moves, findings = promotion.moves(m); findings.HasErrors() {
			return nil, findings, nil
		}
		d, err := p.newDraft(m.Input)
		if err != nil {
			return nil, nil, err
		}
		d, refusal := d.apply(pinChanges(promoted.Moves, d.pinsFile())...)
		if refusal != nil {
			return nil, refusal, nil
		}
		d = d.tidyPins()
		promoted.Edited = d.paths()
		return d.edits, findings, nil
	})
	if err == nil && promoted.Findings.HasErrors() {
		promoted.Moves, promoted.Edited = nil, nil
	}
	return promoted, err
}

func pinChanges(moves []model.Move, home string) []edit.Change {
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
func (d draft) pinsFile() string {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	for _, source := range d.sources {
		blank := strings.TrimSpace(string(tree.Text(source.Data))) == "" && !strings.Contains(path.Ext(source.Path), "ml")
		if stem(source.Path) == inputDir+"/images" && !blank {
			return source.Path
		}
	}
	if pins := d.input.Get("images"); pins != nil && path.Dir(pins.Pos.File) == inputDir && d.input.Get("regions", path.Base(stem(pins.Pos.File))) == nil {
		return pins.Pos.File
	}
	return inputDir + "/images.yaml"
}

// Builds returns the project for a table of what each region should run, having checked the workload if one is named.
func (p *Project) Builds(workload string) (*model.Project, diag.Findings, error) {
	m, findings, err := p.loadWhole()
	if m != nil && workload != "" {
		findings = checkWorkload(m, workload)
	}
	return m, findings, err
}
