package gen

import (
	"slices"
	"time"

	"fleetgen/pkg/gen/capacity"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// Capacity sizes the fleets of some regions or, for none, of all. With a time it
// counts only the policies that apply then. The report is nil if the findings have errors.
func (p *Project) Capacity(names []string, at *time.Time) (*capacity.Report, diag.Findings, error) {
	out, err := p.Build()
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return nil, out.Findings, nil
	}
	for _, name := range names {
		if _, refusal := regionNamed(out.Model, name); refusal != nil {
			return nil, refusal, nil
		}
	}
	regions := slices.DeleteFunc(out.Model.ByWave(), func(r *model.Region) bool { return len(names) > 0 && !slices.Contains(names, r.Name) })
	return capacity.Of(regions, out.Targets, at), nil, nil
}
