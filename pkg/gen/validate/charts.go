package validate

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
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

// renderIdleFleets deals with charts that have a Fleet which none of their own values render. It tries each file of
// values that fits the chart and that nothing else uses, and reports the Fleets that are still not rendered.
func (f *follower) renderIdleFleets(charts []source.Source) error {
	var spare []string
	for _, src := range f.all {
		if src.PassedOver == source.NotManifests && !f.settings[src.File] && !f.reached[src.File] {
			spare = append(spare, src.File)
		}
	}
	charts = slices.DeleteFunc(slices.Clone(charts), func(chart source.Source) bool {
		return f.reached[chart.File] || len(f.idleFleets(chart)) == 0
	})
	for _, chart := range charts {
		for _, settings := range source.Fitting(f.reading, chart.Path, spare) {
			f.render(chart.Path, settings, true, chart.Within)
		}
	}
	if err := f.readPending(); err != nil {
		return err
	}
	for _, chart := range charts {
		// A chart that never rendered has its own finding.
		rendered := slices.ContainsFunc(f.all, func(src *source.Source) bool {
			return src.File == chart.File && (len(src.Objects) > 0 || len(src.Findings) == 0)
		})
		for _, template := range f.idleFleets(chart) {
			if rendered {
				f.report(source.NotChecked.At(template, "", "none of the values that were found turn this Fleet on").
					WithRemedy("add a file of values that does, such as ci/fleet-values.yaml in the chart's folder"))
			}
		}
	}
	return nil
}

// idleFleets returns the templates of a chart that hold a Fleet, and that have not rendered one yet.
func (f *follower) idleFleets(chart source.Source) []diag.Pos {
	return slices.DeleteFunc(source.FleetTemplates(f.reading, chart.Path), func(template diag.Pos) bool {
		isItsFleet := func(o *manifest.Object) bool {
			return o.Kind == "Fleet" && f.reading.Abs(o.Node.Pos.File) == f.reading.Abs(template.File)
		}
		return slices.ContainsFunc(f.all, func(src *source.Source) bool {
			return src.Chart && slices.ContainsFunc(src.Objects, isItsFleet)
		})
	})
}
