package policy

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func oversizedBuffers(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.Autoscaler == nil {
			continue
		}
		oversizedBuffer(r, f, f.Autoscaler.Source, f.Autoscaler.Policy)
		for _, s := range f.Autoscaler.Schedules {
			oversizedBuffer(r, f, s.Source, s.Policy)
		}
	}
}

// oversizedBuffer warns when more than half of the fleet would stand idle even at its largest.
func oversizedBuffer(r *reporter, f *model.Fleet, source *tree.Node, p agones.Policy) {
	const smallest = 5 // below this, a buffer is cheap whatever its share
	var size intstr.IntOrString
	var most int64
	switch p.Type {
	case "Buffer":
		size, most = p.Buffer.BufferSize, int64(p.Buffer.MaxReplicas)
	case "Counter":
		size, most = p.Counter.BufferSize, p.Counter.MaxCapacity
	case "List":
		size, most = p.List.BufferSize, p.List.MaxCapacity
	}
	idle := int64(size.IntVal)
	if share, err := strconv.ParseInt(strings.TrimSuffix(size.StrVal, "%"), 10, 64); err == nil {
		idle = most * share / 100
	}
	if idle >= smallest && idle*2 > most && idle <= most {
		r.at(source, tree.Path{strings.ToLower(p.Type), "bufferSize"}, "FleetAutoscaler/"+f.Autoscaler.Name,
			fmt.Sprintf("a buffer of %s is more than half of the most that the fleet can grow to", size.String()))
	}
}

func schedulesInUTC(r *reporter, _ *model.Project, region *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.Autoscaler == nil || region.Source.Get("timeZone") != nil {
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
