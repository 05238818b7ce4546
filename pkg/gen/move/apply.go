// Package move is the mechanism behind promote and rollback. It puts regions on revisions, and sets and lifts holds.
package move

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// Held is why a wave skips a region that is on hold.
const Held = "held"

// Where names the regions of a command. Regions are reached even if they are held. Wave and All skip those.
type Where struct {
	Regions []string
	Wave    *int
	All     bool
}

// IsSet reports whether any region is named, in any of the ways.
func (w Where) IsSet() bool { return len(w.Regions) > 0 || w.Wave != nil || w.All }

// Result is what was done. If Findings has errors, nothing was.
type Result struct {
	*gen.Result
	// Revision is what a promotion gave the regions. It is "" if the regions got several revisions, or if all were
	// skipped.
	Revision string    `json:"revision,omitempty"`
	Regions  []*Region `json:"targets"`
	// Moves has the moves of one region together.
	Moves []Move `json:"promotions"`
	// Edited lists the files of regions/ that changed, and Deleted those that are gone.
	Edited  []string `json:"edited"`
	Deleted []string `json:"deleted,omitempty"`
}

// Region is what became of one region that the command was aimed at.
type Region struct {
	Name string `json:"name"`
	// From and To are revisions. To is "" if the region was skipped, or only its hold was touched.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Skipped is Held, or a sentence.
	Skipped string `json:"skipped,omitempty"`
	// Hold is the reason for which the region is now held.
	Hold     string `json:"hold,omitempty"`
	Released bool   `json:"released,omitempty"`
	// Edits are the fields and config files that differ between the two revisions.
	Edits []string `json:"edits,omitempty"`
	// Drained are the fleets that the region ran, and To lacks.
	Drained []string `json:"drained,omitempty"`
	// Emptied is true if draining those fleets leaves a cluster with no fleet that serves.
	Emptied bool `json:"-"`

	buildsChanged bool
}

// Moved reports whether the region will run another revision, or other builds.
func (r Region) Moved() bool { return r.To != "" && (r.To != r.From || r.buildsChanged) }

// Move is what happens to one container of one region.
type Move struct {
	Region   string `json:"region"`
	Workload string `json:"workload"`
	// From is empty for a container that is new. To is empty for one that is skipped or gone.
	From []string `json:"from,omitempty"`
	To   string   `json:"to,omitempty"`
	// Skipped says why the container was skipped.
	Skipped string `json:"skipped,omitempty"`
}

// Changes reports whether the region will run another image.
func (m Move) Changes() bool { return m.To != "" && !slices.Equal(m.From, []string{m.To}) }

// Change is a command at work. Nothing is written until the command has returned and the project generates.
type Change struct {
	Project *gen.Project
	// Model is the project before the change, and Store has the change so far.
	Model *model.Project
	Store *revision.Store
	Result

	rows map[string]*Region
	// obsolete are the pins and holds of the input that the change supersedes.
	obsolete []edit.Change
}

// Apply runs a command with the project locked, and saves what it decides together with out/.
func Apply(ctx context.Context, p *gen.Project, decide func(*Change) (diag.Findings, error)) (*Result, error) {
	c := &Change{Project: p, rows: map[string]*Region{}}
	generated, err := p.IgnoringWaiting().Edit(ctx, gen.GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.Load()
		// A region's error may be just what the promotion mends. If not, generating reports it.
		fatal := func(f diag.Finding) bool { return f.Severity == diag.Error && len(f.Regions) == 0 }
		if m == nil || slices.ContainsFunc(findings, fatal) || findings.HasErrors() && !m.Revisions.Started() {
			return nil, findings, err
		}
		c.Model, c.Store = m, m.Revisions.Clone()
		decided, err := decide(c)
		if decided.HasErrors() && findings.HasErrors() {
			decided = findings // the command saw only a part of the project
		}
		if err != nil || decided.HasErrors() {
			return nil, decided, err
		}
		files, refusal, err := c.files()
		return files, append(refusal, decided...), err
	})
	if err != nil || generated.Findings.HasErrors() {
		return &Result{Result: generated}, err
	}
	c.Result.Result = generated
	return &c.Result, nil
}

// files returns all that the change writes in regions/.
func (c *Change) files() ([]manifest.File, diag.Findings, error) {
	draft := gen.Draft{Input: c.Model.Input}
	if len(c.obsolete) > 0 {
		var err error
		if draft, err = c.Project.NewDraft(c.Model.Input); err != nil {
			return nil, nil, err
		}
		var refusal diag.Findings
		if draft, refusal = draft.Apply(c.obsolete...); refusal != nil {
			return nil, refusal, nil
		}
		draft = draft.TidyPins()
	}
	if err := c.sealHolds(draft.Input); err != nil {
		return nil, nil, err
	}
	draft.Edits = append(c.Store.Changes(), draft.Edits...)
	c.Edited, c.Deleted = draft.Paths()
	return draft.Edits, nil, nil
}

// sealHolds records in each hold the revision and the templates that the command leaves the region with.
func (c *Change) sealHolds(input *tree.Node) error {
	var names []string
	for _, row := range c.Regions {
		if row.Skipped == "" && row.Hold != "" {
			names = append(names, row.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	m, _, err := c.Project.Resolve(&model.Project{Input: input}, c.Store, names)
	if err != nil {
		return err
	}
	holds := make([]revision.Hold, len(m.Regions))
	parallel.Each(len(holds), func(i int) {
		region := m.Regions[i]
		holds[i] = *c.Store.Records[region.Name].Hold
		holds[i].Revision, holds[i].Templates = region.Revision, gen.Templates(m, region)
		maps.DeleteFunc(holds[i].Templates, func(key, _ string) bool { return !strings.Contains(key, "/Fleet/") })
	})
	for i, region := range m.Regions {
		c.Store.SetHold(region.Name, &holds[i])
	}
	return nil
}

// Targets finds the regions that a command reaches, and notes those that it skips for their hold.
// With release, a wave reaches the regions that a rollback holds.
func (c *Change) Targets(where Where, release bool) ([]*model.Region, diag.Findings) {
	if !where.IsSet() {
		return nil, lookup.Refuse("", "no region is named")
	}
	regions, refusal := lookup.Where{Regions: where.Regions, Wave: where.Wave}.Find(c.Model)
	slices.SortStableFunc(regions, func(a, b *model.Region) int { return a.Wave - b.Wave })
	var reached []*model.Region
	for _, region := range regions {
		row, hold := &Region{Name: region.Name, From: region.Revision}, c.Model.HoldOf(region.Name)
		c.rows[region.Name], c.Regions = row, append(c.Regions, row)
		if hold != nil {
			row.Hold = hold.Reason
		}
		if hold != nil && len(where.Regions) == 0 && (!release || !hold.Rollback) {
			row.Skipped = Held
			continue
		}
		reached = append(reached, region)
	}
	return reached, refusal
}

// Row returns what has become of a target so far. Setting its Skipped takes the region out of the command.
func (c *Change) Row(region string) *Region { return c.rows[region] }

// SetHold gives a target a hold or, for nil, lifts the hold that it has. A hold in the input gives way to the record.
func (c *Change) SetHold(region string, hold *revision.Hold) {
	if c.Model.Input.Get("holds", region) != nil {
		c.obsolete = append(c.obsolete, edit.Change{Path: tree.Path{"holds", region}, Delete: true})
	}
	c.Store.SetHold(region, hold)
	row := c.rows[region]
	row.Released, row.Hold = hold == nil && row.Hold != "", cmp.Or(hold, &revision.Hold{}).Reason
}
