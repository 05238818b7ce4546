package lookup

import (
	"slices"
	"strconv"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// Where is the regions that a command is aimed at: some by name, one wave or, if neither is set, all.
type Where struct {
	Regions []string
	Wave    *int
}

// Find returns the regions, in the project's order.
func (w Where) Find(m *model.Project) ([]*model.Region, diag.Findings) {
	for _, name := range w.Regions {
		if _, refusal := Region(m, name); refusal != nil {
			return nil, refusal
		}
	}
	var regions []*model.Region
	var waves []string
	for _, region := range m.Regions {
		waves = append(waves, strconv.Itoa(region.Wave))
		if (w.Regions == nil || slices.Contains(w.Regions, region.Name)) && (w.Wave == nil || *w.Wave == region.Wave) {
			regions = append(regions, region)
		}
	}
	if regions == nil && w.Wave != nil {
		return nil, Unknown("wave", strconv.Itoa(*w.Wave), waves)
	}
	return regions, nil
}
