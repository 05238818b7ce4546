package capacity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
)

// size is what a policy allows, in servers.
type size struct {
	policy               string
	floor, ceiling, idle int64
	open                 bool
}

// sizeOf gives the lowest floor and the highest ceiling of the policies that can apply at a time or, for nil, ever.
func sizeOf(fleet *agones.Fleet, policy *agones.Policy, at *time.Time) size {
	if policy == nil {
		n := int64(*cmp.Or(fleet.Spec.Replicas, new(int32(0))))
		if n == 0 && fleet.Spec.Replicas != nil {
			return size{policy: "draining"}
		}
		return size{policy: "fixed", floor: n, ceiling: n}
	}
	sizes, _ := candidates(&fleet.Spec.Template.Spec, "", *policy, at)
	if len(sizes) == 0 {
		return size{policy: "no schedule", open: true} // the last count stays
	}
	all := slices.MaxFunc(sizes, func(a, b size) int { return cmp.Compare(a.ceiling, b.ceiling) })
	for _, s := range sizes {
		all.floor = min(all.floor, s.floor)
		if s.open {
			all.open, all.policy = true, s.policy
		}
	}
	return all
}

// candidates lists what a policy may come to, and whether it always gives an answer, which ends a chain.
func candidates(server *agones.GameServerSpec, id string, p agones.Policy, at *time.Time) (sizes []size, final bool) {
	var s size
	switch {
	case p.Type == "Chain":
		for _, entry := range p.Chain {
			more, final := candidates(server, entry.ID, entry.Policy, at)
			sizes = append(sizes, more...)
			if final {
				return sizes, true
			}
		}
		return sizes, false
	case p.Type == "Schedule" && p.Schedule != nil:
		if at != nil && !p.Schedule.Calendar().Active(*at) {
			return nil, false
		}
		sizes, final = candidates(server, cmp.Or(id, "schedule"), p.Schedule.Policy, at)
		return sizes, final && at != nil
	case p.Type == "Buffer" && p.Buffer != nil:
		s = buffered(p.Buffer.BufferSize, int64(p.Buffer.MinReplicas), int64(p.Buffer.MaxReplicas), 1, 0)
	case p.Type == "Counter" && p.Counter != nil:
		counter := server.Counters[p.Counter.Key]
		s = byCapacity(p.Counter, counter.Capacity, counter.Count)
	case p.Type == "List" && p.List != nil:
		list := server.Lists[p.List.Key]
		s = byCapacity(p.List, list.Capacity, int64(len(list.Values)))
	default:
		s.open = true // If a webhook fails, the chain goes on to its next entry.
	}
	s.policy = id
	if id == "" || id == model.FallbackID {
		s.policy = strings.ToLower(p.Type)
	}
	return []size{s}, !s.open
}

func byCapacity(p *agones.CapacityPolicy, capacity *int64, used int64) size {
	each := agones.Capacity(capacity)
	if each <= 0 {
		return size{open: true} // the servers set their capacity themselves
	}
	s := buffered(p.BufferSize, p.MinCapacity, p.MaxCapacity, each, used)
	s.floor = min(max(s.floor, 1), s.ceiling) // these policies never go to no servers
	return s
}

// buffered sizes a fleet whose servers each add some capacity, of which some is used from the start.
func buffered(buffer intstr.IntOrString, least, most, each, used int64) size {
	s := size{floor: divideUp(least, each), ceiling: most / each}
	s.ceiling = max(s.ceiling, s.floor)
	if buffer.Type == intstr.String {
		percent, _ := intstr.GetScaledValueFromIntOrPercent(&buffer, 100, true)
		s.idle = divideUp(s.ceiling*int64(percent), 100)
		return s
	}
	s.idle = min(divideUp(int64(buffer.IntVal), max(each-used, 1)), s.ceiling)
	s.floor = max(s.floor, s.idle)
	return s
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

// surge is how many servers a rollout adds to a fleet of that size.
func surge(fleet *agones.Fleet, servers int64) int64 {
	strategy := fleet.Spec.Strategy
	if servers == 0 || strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return 0
	}
	given := cmp.Or(strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{}).MaxSurge
	step := cmp.Or(given, new(intstr.FromString(agones.DefaultRolloutStep)))
	n, _ := intstr.GetScaledValueFromIntOrPercent(step, int(servers), true)
	return min(int64(n), servers)
}
