package policy

import (
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// oversizedBuffers warns when more than half of a fleet would stand idle even at its largest.
func oversizedBuffers(r *reporter, c *model.Cluster) {
	const smallest = 5 // below this many servers, a buffer is cheap whatever its share
	for _, f := range c.Fleets {
		for _, s := range f.Sizings() {
			idle := s.Spare(s.Ceiling())
			if idle < smallest || idle <= s.Ceiling()/2 || !s.Buffer.Percent && s.Buffer.Number > s.Max {
				continue // A buffer above the maximum is an error of its own.
			}
			a := f.Autoscaler
			source, path := a.Source, s.Path
			if i := slices.IndexFunc(a.Schedules, func(named model.Schedule) bool { return named.Key == s.ID }); i >= 0 {
				source = a.Schedules[i].Source
			}
			if len(a.Schedules) > 0 {
				path = tree.Path{strings.ToLower(s.Type)}
			}
			r.at(source, path.To("bufferSize"), "FleetAutoscaler/"+a.Name,
				fmt.Sprintf("a buffer of %s is more than half of the most that the fleet can grow to", s.Buffer))
		}
	}
}

func schedulesInUTC(r *reporter, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.Autoscaler == nil || r.region.Source.Get("timeZone") != nil {
			continue
		}
		for _, s := range f.Autoscaler.Schedules {
			if s.Cron != "" && !s.Source.Has("timeZone") {
				r.at(s.Source, tree.Path{"cron"}, "FleetAutoscaler/"+f.Autoscaler.Name,
					"the region has no time zone, so this runs in UTC")
			}
		}
	}
}
