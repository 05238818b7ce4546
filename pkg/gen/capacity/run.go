package capacity

import (
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// Run sizes the fleets of some regions or, for none, of all. With a time it
// counts only the policies that apply then. The report is nil if the findings have errors.
func Run(p *gen.Project, names []string, at *time.Time) (*Report, diag.Findings, error) {
	out, err := p.BuildObjects(manifest.SizesFleet)
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return nil, out.Findings, nil
	}
	for _, name := range names {
		if _, refusal := lookup.Region(out.Model, name); refusal != nil {
			return nil, refusal, nil
		}
	}
	regions := slices.DeleteFunc(out.Model.ByWave(), func(r *model.Region) bool {
		return len(names) > 0 && !slices.Contains(names, r.Name)
	})
	return sizeRegions(regions, out.Targets, at), nil, nil
}
