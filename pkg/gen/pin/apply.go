// Package pin writes the image pins and holds that promote and rollback decide on.
package pin

import (
	"context"
	"path"
	"strings"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Result is what was done. If Findings has errors, nothing was.
type Result struct {
	*gen.Result
	Moves []Move `json:"promotions"`
	// Delays lists the changed regions that a sync window keeps from syncing now.
	Delays []Delay `json:"delays"`
	// Edited lists the files of regions/ that changed, and Deleted those that are gone.
	Edited  []string `json:"edited"`
	Deleted []string `json:"deleted,omitempty"`
}

// Decide returns the moves for a project that has no errors. Errors among its findings refuse them all.
type Decide func(*model.Project) ([]Move, diag.Findings, error)

// Apply writes the moves in one edit, and regenerates.
func Apply(ctx context.Context, p *gen.Project, decide Decide) (*Result, error) {
	var done Result
	generated, err := p.Edit(ctx, gen.GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.LoadValid()
		if m == nil {
			return nil, findings, err
		}
		if done.Moves, findings, err = decide(m); err != nil || findings.HasErrors() {
			return nil, findings, err
		}
		d, err := p.NewDraft(m.Input)
		if err != nil {
			return nil, nil, err
		}
		d, refusal := d.Apply(changes(done.Moves, pinsFile(d))...)
		if refusal != nil {
			return nil, refusal, nil
		}
		d = d.TidyPins()
		done.Edited, done.Deleted = d.Paths()
		done.Delays = delays(m, done.Moves, time.Now())
		return d.Edits, findings, nil
	})
	if err != nil || generated.Findings.HasErrors() {
		return &Result{Result: generated}, err
	}
	done.Result = generated
	return &done, nil
}

// changes writes a region's hold once, though each of its moves carries it.
func changes(moves []Move, home string) []edit.Change {
	var all []edit.Change
	for i, move := range moves {
		if move.To != "" {
			all = append(all, edit.Change{Path: tree.Path{"images", move.Region, move.Workload}, Value: move.To, Home: home})
		}
		hold := tree.Path{"holds", move.Region}
		switch {
		case i > 0 && moves[i-1].Region == move.Region:
		case move.Released:
			all = append(all, edit.Change{Path: hold, Delete: true})
		case move.Hold != "":
			all = append(all, edit.Change{Path: hold, Value: move.Hold, Home: home})
		}
	}
	return all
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
	pins := d.Input.Get("images")
	if pins != nil && path.Dir(pins.Pos.File) == gen.InputDir &&
		d.Input.Get("regions", path.Base(stem(pins.Pos.File))) == nil {
		return pins.Pos.File
	}
	return gen.InputDir + "/images.yaml"
}
