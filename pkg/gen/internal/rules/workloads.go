package rules

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/api/agones"
	"fleetgen/pkg/gen/model"
	"fleetgen/pkg/gen/tree"
)

// workloadNames keeps keys apart, since pins and files go by key alone.
func workloadNames(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	taken := make(map[string]bool, len(c.Fleets))
	for _, f := range c.Fleets {
		if taken[f.Key] {
			r.at(f.Source, nil, "", fmt.Sprintf("%s is both a fleet and the canary of another", f.Key))
		}
		taken[f.Key] = true
	}
	for _, s := range c.Services {
		if taken[s.Key] {
			r.at(s.Source, nil, "", fmt.Sprintf("%s is both a fleet and a service, so a pin could mean either; name can keep its name on the cluster", s.Key))
		}
	}
}

// waveSource is where a workload's wave was set.
func waveSource(w model.Workload, c *model.Cluster, setting string) (*tree.Node, tree.Path) {
	switch {
	case w.Source.Has("syncWave"), !c.Source.Has("syncWaves"):
		return w.Source, tree.Path{"syncWave"}
	case c.Source.Has("syncWaves", setting):
		return c.Source, tree.Path{"syncWaves", setting}
	}
	return c.Source, tree.Path{"syncWaves"}
}

func waveOrder(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		first := f.SyncWave
		if f.HasTrial() {
			first += model.TrialWaveOffset
		}
		if first < c.SyncWaves.Access && (!c.ChartOwnsSDKAccount || len(c.Secrets) > 0) {
			source, field := waveSource(f.Workload, c, "fleets")
			r.at(source, field, "Fleet/"+f.Name, fmt.Sprintf("servers would start in wave %d, before their account and secrets in wave %d", first, c.SyncWaves.Access))
		}
	}
}

func fleetsLast(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	if len(c.Fleets) == 0 {
		return
	}
	first := c.Fleets[0]
	for _, f := range c.Fleets {
		if f.SyncWave < first.SyncWave {
			first = f
		}
	}
	after := func(w model.Workload, kind, setting string) {
		if w.SyncWave > first.SyncWave {
			source, field := waveSource(w, c, setting)
			if !source.Has(field...) {
				source, field = waveSource(first.Workload, c, "fleets")
			}
			r.at(source, field, kind+"/"+w.Name, fmt.Sprintf("wave %d comes after fleet %s in wave %d", w.SyncWave, first.Key, first.SyncWave))
		}
	}
	for _, f := range c.Fleets {
		after(f.Workload, "Fleet", "fleets")
	}
	for _, s := range c.Services {
		after(s.Workload, s.Kind, "services")
	}
}

func hookImage(r *reporter, p *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.Drain != nil && p.Input.Get("project", "hookImage") == nil {
			r.at(f.Source, tree.Path{"drain"}, "Fleet/"+f.Name, "drain needs project.hookImage")
		}
	}
}

func drainsWithoutPrune(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.State == model.Draining && f.Source.Has("autoscaler") && !c.ArgoCD.Prune {
			r.at(f.Source, tree.Path{"autoscaler"}, "Fleet/"+f.Name, "the fleet is draining, but with pruning off its autoscaler stays on the cluster")
		}
	}
}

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
				r.at(s.Source, tree.Path{"cron"}, "FleetAutoscaler/"+f.Autoscaler.Name, "the region has no time zone, so this runs in UTC")
			}
		}
	}
}
