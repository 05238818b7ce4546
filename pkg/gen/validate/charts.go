package validate

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/source"
)

// renderUnreached asks for the charts that no Application syncs, with the values that each has of its own.
func (f *follower) renderUnreached(charts []source.Source) {
	for _, chart := range charts {
		if !f.reached[chart.File] {
			for _, settings := range source.Variants(f.reading, chart.Path) {
				f.render(chart.Path, settings, true, chart.Within)
			}
		}
	}
}

// renderIdleFleets deals with charts that have a Fleet which none of their values turn on. It tries each file of
// values that fits the chart and that nothing else uses, and reports the Fleets that are still not rendered.
func (f *follower) renderIdleFleets(charts []source.Source) error {
	var spare []string
	for _, src := range f.all {
		if src.PassedOver == source.NotManifests && !f.settings[src.File] && !f.reached[src.File] {
			spare = append(spare, src.File)
		}
	}
	for chart := range f.idleFleets(charts) {
		for _, settings := range source.Fitting(f.reading, chart.Path, spare) {
			f.render(chart.Path, settings, true, chart.Within)
		}
	}
	if err := f.readPending(); err != nil {
		return err
	}
	for _, templates := range f.idleFleets(charts) {
		for _, template := range templates {
			f.report(source.NotChecked.At(template, "", "none of the values that were found turn this Fleet on").
				WithRemedy("add a file of values that does, such as ci/fleet-values.yaml in the chart's folder"))
		}
	}
	return nil
}

// idleFleets returns, by chart, the templates that have given no Fleet. A chart that failed has its own finding.
func (f *follower) idleFleets(charts []source.Source) map[*source.Source][]diag.Pos {
	worked, gaveFleet := map[string]bool{}, map[string]bool{}
	for _, src := range f.all {
		worked[src.File] = worked[src.File] || len(src.Objects) > 0 || len(src.Findings) == 0
		for _, o := range src.Objects {
			if src.Chart && o.Kind == "Fleet" {
				gaveFleet[f.reading.Abs(o.Node.Pos.File)] = true
			}
		}
	}
	idle := map[*source.Source][]diag.Pos{}
	for i, chart := range charts {
		for _, template := range source.FleetTemplates(f.reading, chart.Path) {
			if worked[chart.File] && !f.reached[chart.File] && !gaveFleet[f.reading.Abs(template.File)] {
				idle[&charts[i]] = append(idle[&charts[i]], template)
			}
		}
	}
	return idle
}
