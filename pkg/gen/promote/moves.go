package promote

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/pin"
)

// promotion is a checked set of options.
type promotion struct {
	Options
	model *model.Project
	// choose is nil if only holds change.
	choose choice
	// inSource holds the containers of the From region, by the key of their pin.
	inSource map[string][]model.Build
}

// plan works out what happens to each region that the promotion is aimed at.
func (o Options) plan(m *model.Project) ([]pin.Move, diag.Findings) {
	p := promotion{Options: o, model: m}
	regions, refusal := o.regions(m)
	if refusal == nil && o.MovesBuilds() {
		p.choose, refusal = o.choice(m)
	}
	if refusal != nil {
		return nil, refusal
	}
	if o.From != "" {
		p.inSource = m.Region(o.From).BuildsByKey()
	}
	var all []pin.Move
	var warnings diag.Findings
	lastWave, changed := -1, false
	for _, region := range regions {
		hold := m.Hold(region.Name)
		moves, refusal := p.regionMoves(region, hold)
		if refusal != nil {
			return nil, refusal
		}
		if slices.ContainsFunc(moves, pin.Move.Changes) {
			lastWave, changed = max(lastWave, region.Wave), true
		}
		changed = changed || moves[0].Hold != hold
		if hold != "" && o.Wave == nil && o.Hold == "" && !o.Release {
			message := "region " + region.Name + " is still held: " + hold
			warnings = append(warnings, m.Input.Get("holds", region.Name).Finding(ruleHeld, message))
		}
		all = append(all, moves...)
	}
	if !changed {
		warnings = append(warnings, ruleNoPromotion.At(diag.Pos{}, "", "this changes no region's build or hold"))
	}
	if o.Hold == "" { // with a hold it is a rollback
		warnings = append(warnings, p.earlierWaves(regions, lastWave)...)
	}
	return all, warnings
}

func (o Options) regions(m *model.Project) ([]*model.Region, diag.Findings) {
	var regions []*model.Region
	for _, name := range slices.Compact(slices.Sorted(slices.Values(o.Regions))) {
		region, refusal := lookup.Region(m, name)
		if refusal != nil {
			return nil, refusal
		}
		regions = append(regions, region)
	}
	if o.Wave == nil {
		return regions, nil
	}
	var waves []string
	for _, region := range m.ByWave() {
		waves = append(waves, strconv.Itoa(region.Wave))
		if region.Wave == *o.Wave {
			regions = append(regions, region)
		}
	}
	if len(regions) == 0 {
		remedy := "use one of: " + strings.Join(slices.Compact(waves), ", ")
		return nil, lookup.Refuse(remedy, "no region is in wave %d", *o.Wave)
	}
	return regions, nil
}

// regionMoves returns at least one move. Each says what becomes of the region's hold.
func (p promotion) regionMoves(region *model.Region, hold string) ([]pin.Move, diag.Findings) {
	moves, refusal := p.pins(region)
	skipped := pin.Move{Region: region.Name, Workload: p.Workload, Hold: hold}
	switch {
	case p.Wave != nil && hold != "" && !p.Release:
		skipped.Skipped, skipped.From = pin.Held, region.Images(p.Workload)
		return []pin.Move{skipped}, nil
	case refusal != nil:
		refusal[0].Message = "in " + region.Name + ", " + refusal[0].Message
		return nil, refusal
	case p.choose == nil, moves == nil && p.wholeRegion():
		moves = []pin.Move{{Region: region.Name}}
	case moves == nil && p.Wave == nil:
		what := cmp.Or(p.Workload, strings.Join(p.Images, " or "))
		return nil, lookup.Refuse("leave that region out", "region %s does not run %s", region.Name, what)
	case moves == nil:
		skipped.Skipped = "does not run it"
		return []pin.Move{skipped}, nil
	}
	for i := range moves {
		moves[i].Hold = cmp.Or(p.Hold, hold)
		if p.Release {
			moves[i].Hold, moves[i].Released = "", hold != ""
		}
	}
	return moves, nil
}

// earlierWaves warns of the active regions before a wave that the same promotion would change.
func (p promotion) earlierWaves(promoted []*model.Region, wave int) diag.Findings {
	if wave < 0 {
		return nil
	}
	aimedAt := map[*model.Region]bool{}
	for _, region := range promoted {
		aimedAt[region] = true
	}
	var behind []string
	for _, region := range p.model.ByWave() {
		if region.Wave >= wave || region.State != model.Active || aimedAt[region] {
			continue
		}
		if moves, refusal := p.pins(region); refusal == nil && !slices.ContainsFunc(moves, changesBuild) {
			continue
		}
		held := ""
		if reason := p.model.Hold(region.Name); reason != "" {
			held = ", held: " + reason
		}
		behind = append(behind, fmt.Sprintf("%s (wave %d%s)", region.Name, region.Wave, held))
	}
	if len(behind) == 0 {
		return nil
	}
	message := "an earlier wave does not run this build: " + strings.Join(behind, ", ")
	return diag.Findings{ruleEarlierWave.At(diag.Pos{}, "", message)}
}

// changesBuild is Move.Changes without regard to the registry.
func changesBuild(m pin.Move) bool {
	to := manifest.SplitImage(m.To)
	return m.To != "" && !slices.ContainsFunc(m.From, func(image string) bool {
		from := manifest.SplitImage(image)
		return from.Base() == to.Base() && from.Version == to.Version
	})
}
