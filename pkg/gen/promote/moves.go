package promote

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
)

// moves works out what happens to each region that the promotion is aimed at.
func (o Options) moves(m *model.Project) ([]Move, diag.Findings) {
	regions, refusal := o.regions(m)
	if refusal == nil && o.Workload != "" {
		o.Image, refusal = o.build(m)
	}
	if refusal != nil {
		return nil, refusal
	}
	var moves []Move
	var warnings diag.Findings
	last, changed := -1, false
	for _, region := range regions {
		move := Move{Region: region.Name, Workload: o.Workload, From: region.Images(o.Workload), Hold: m.Hold(region.Name)}
		switch {
		case o.Workload != "" && len(move.From) == 0 && o.Wave == nil:
			return nil, lookup.Refuse("leave that region out", "region %s does not run %s", region.Name, o.Workload)
		case o.Workload != "" && len(move.From) == 0:
			move.Skipped = "does not run it"
		case o.Wave != nil && move.Hold != "" && !o.Release:
			move.Skipped = "held"
		case o.Release:
			move.To, move.Hold, move.Released = o.Image, "", move.Hold != ""
		case o.Hold != "":
			move.To, move.Hold = o.Image, o.Hold
		default:
			if move.To = o.Image; move.Hold != "" {
				hold := m.Input.Get("holds", region.Name)
				warnings = append(warnings, hold.Finding(ruleHeld, "region "+region.Name+" is still held: "+move.Hold))
			}
		}
		if move.Changes() {
			last = max(last, region.Wave)
		}
		changed = changed || move.Changes() || move.Hold != m.Hold(region.Name)
		moves = append(moves, move)
	}
	if !changed {
		warnings = append(warnings, ruleNoPromotion.At(diag.Pos{}, "", "this changes no region's build or hold"))
	}
	if o.Hold == "" { // with a hold it is a rollback
		warnings = append(warnings, o.earlierWaves(m, regions, last)...)
	}
	return moves, warnings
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
		if waves = append(waves, strconv.Itoa(region.Wave)); region.Wave == *o.Wave {
			regions = append(regions, region)
		}
	}
	if len(regions) == 0 {
		return nil, lookup.Refuse("use one of: "+strings.Join(slices.Compact(waves), ", "), "no region is in wave %d", *o.Wave)
	}
	return regions, nil
}

// build checks the workload, and returns the image to promote.
func (o Options) build(m *model.Project) (string, diag.Findings) {
	if refusal := checkWorkload(m, o.Workload); refusal != nil {
		return "", refusal
	}
	for _, region := range m.Regions {
		for _, b := range region.Builds() {
			if b.Workload == o.Workload && b.CanaryOf != "" {
				return "", lookup.Refuse("set canary.image in fleet "+b.CanaryOf+", or promote "+b.CanaryOf+" itself", "%s is a canary, which takes no pin", b.Workload)
			}
		}
	}
	if o.From == "" {
		return o.Image, nil
	}
	source, refusal := lookup.Region(m, o.From)
	if refusal != nil {
		return "", refusal
	}
	switch images := source.Images(o.Workload); len(images) {
	case 0:
		return "", lookup.Refuse("name a region that does, or give the image", "region %s does not run %s", o.From, o.Workload)
	case 1:
		return images[0], nil
	default:
		return "", lookup.Refuse("give the image: "+strings.Join(images, " or "), "the clusters of %s run different builds of %s", o.From, o.Workload)
	}
}

func checkWorkload(m *model.Project, workload string) diag.Findings {
	var known []string
	for _, region := range m.Regions {
		for _, b := range region.Builds() {
			known = append(known, b.Workload)
		}
	}
	if slices.Contains(known, workload) {
		return nil
	}
	return lookup.Unknown("fleet or service", workload, known)
}

// earlierWaves warns of the active regions before a wave that will not be running the build.
func (o Options) earlierWaves(m *model.Project, promoted []*model.Region, wave int) diag.Findings {
	var behind []string
	for _, region := range m.ByWave() {
		images := region.Images(o.Workload)
		if region.Wave < wave && region.State == model.Active && len(images) > 0 && !slices.Contains(images, o.Image) && !slices.Contains(promoted, region) {
			held := ""
			if m.Hold(region.Name) != "" {
				held = ", held: " + m.Hold(region.Name)
			}
			behind = append(behind, fmt.Sprintf("%s (wave %d%s)", region.Name, region.Wave, held))
		}
	}
	if len(behind) == 0 {
		return nil
	}
	return diag.Findings{ruleEarlierWave.At(diag.Pos{}, "", "an earlier wave does not run this build: "+strings.Join(behind, ", "))}
}
