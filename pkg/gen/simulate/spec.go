package simulate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/capacity"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// poolSpec describes one Fleet on one cluster, as it was rendered.
type poolSpec struct {
	// capacity is one server's capacity in the site's key, and taken is how much of it is in use from the start.
	capacity, taken int
	syncInterval    time.Duration
	// policies are in Agones's order: the first one that is active applies.
	policies []*policy
	// changes say which policy applies from which step on.
	changes []policyChange
	// oldestFirst is true where Agones scales down by removing the oldest idle servers, and not the starting ones.
	oldestFirst bool
	// hourly is the cost of one server for an hour, or nil.
	hourly *Cost
}

type policyChange struct {
	step int
	// policy is nil where none is active. The Fleet then keeps its size.
	policy *policy
}

// setting is one number of the input. The search for a cure changes its value.
type setting struct {
	cause           Cause
	schedule, field string
	pos             diag.Pos
	path            string
	given, value    amount
	// used is true if the setting's policy applies at some time of the replay.
	used bool
}

// amount is a number or a percentage.
type amount struct {
	number  int
	percent bool
}

func (a amount) String() string {
	if a.percent {
		return fmt.Sprintf("%d%%", a.number)
	}
	return strconv.Itoa(a.number)
}

func amountOf(size intstr.IntOrString) amount {
	number, _ := intstr.GetScaledValueFromIntOrPercent(&size, 100, true) // It has been validated.
	return amount{number, size.Type == intstr.String}
}

// addPool adds a cluster's Fleet of that name, unless it is draining. It reports whether the cluster has the Fleet.
func (s *site) addPool(c *model.Cluster, objects []*manifest.Object, name string) bool {
	var fleetObject, autoscalerObject *manifest.Object
	for _, o := range objects {
		if o.Kind == "Fleet" && o.Name == name && o.RunsServers() && !o.IsTrial() {
			fleetObject = o
		} else if o.Kind == "FleetAutoscaler" && o.Node.Str("spec", "fleetName") == name {
			autoscalerObject = o
		}
	}
	if fleetObject == nil {
		return false
	}
	var fleet agones.Fleet
	tree.Decode(fleetObject.Node, &fleet) // It has been validated.
	pool := &poolSpec{capacity: 1, syncInterval: defaultSyncInterval, oldestFirst: fleet.Spec.Scheduling == "Distributed"}
	if hourly, currency, priced := capacity.HourlyCost(c, &fleet); priced {
		pool.hourly = &Cost{hourly, currency}
	}
	switch replicas := int(*cmp.Or(fleet.Spec.Replicas, new(int32(0)))); {
	case autoscalerObject != nil:
		s.readAutoscaler(pool, autoscalerObject, &fleet.Spec.Template.Spec)
	case replicas == 0:
		return true
	default:
		size := s.setting(fleetObject, tree.Path{"spec", "replicas"}, Ceiling, "", amount{number: replicas})
		pool.policies = []*policy{{kind: fixedSize, ceiling: size}}
	}
	s.pools = append(s.pools, pool)
	return true
}

// defaultSyncInterval is how often Agones runs an autoscaler that does not say.
const defaultSyncInterval = agones.DefaultSyncSeconds * time.Second

func (s *site) readAutoscaler(pool *poolSpec, o *manifest.Object, server *agones.GameServerSpec) {
	var autoscaler agones.FleetAutoscaler
	tree.Decode(o.Node, &autoscaler) // It has been validated.
	if sync := autoscaler.Spec.Sync; sync != nil && sync.FixedInterval.Seconds > 0 {
		pool.syncInterval = time.Duration(sync.FixedInterval.Seconds) * time.Second
	}
	pool.policies = s.readPolicies(o, tree.Path{"spec", "policy"}, autoscaler.Spec.Policy, policy{})
	for _, p := range autoscaler.Spec.Policy.Leaves() {
		var key string
		switch p.Type {
		case "Counter":
			key = p.Counter.Key
			pool.capacity, pool.taken = int(agones.Capacity(server.Counters[key].Capacity)), int(server.Counters[key].Count)
		case "List":
			key = p.List.Key
			pool.capacity, pool.taken = int(agones.Capacity(server.Lists[key].Capacity)), len(server.Lists[key].Values)
		default:
			continue
		}
		switch {
		case s.key != "" && s.key != key:
			s.notSimulated = fmt.Sprintf("its policies count both %s and %s, and demand has one unit", s.key, key)
		case pool.capacity <= pool.taken:
			s.notSimulated = fmt.Sprintf("a new server has no room in %s until the game sets its capacity", key)
		}
		s.key, pool.capacity = key, min(pool.capacity, unlimited)
	}
}

// readPolicies flattens chains and schedules. outer holds the schedules around the policy at path.
func (s *site) readPolicies(o *manifest.Object, path tree.Path, from agones.Policy, outer policy) []*policy {
	p := outer
	read := func(block string, buffer intstr.IntOrString, floorField, ceilingField string, floor, ceiling int64) {
		p.buffer = s.setting(o, path.To(block, "bufferSize"), Buffer, p.schedule, amountOf(buffer))
		p.floor = s.setting(o, path.To(block, floorField), Buffer, p.schedule, amount{number: int(min(floor, unlimited))})
		p.ceiling = s.setting(o, path.To(block, ceilingField), Ceiling, p.schedule,
			amount{number: int(min(ceiling, unlimited))})
	}
	switch from.Type {
	case "Chain":
		var policies []*policy
		for i, entry := range from.Chain {
			if entry.Type == "Schedule" {
				p.schedule = entry.ID
			} else {
				p.schedule = outer.schedule
			}
			policies = append(policies, s.readPolicies(o, path.To("chain").At(i), entry.Policy, p)...)
		}
		return policies
	case "Schedule":
		p.schedule, p.during = cmp.Or(p.schedule, "schedule"), append(slices.Clip(p.during), from.Schedule.Calendar())
		return s.readPolicies(o, path.To("schedule", "policy"), from.Schedule.Policy, p)
	case "Buffer":
		b := from.Buffer
		p.kind = serverBuffer
		read("buffer", b.BufferSize, "minReplicas", "maxReplicas", int64(b.MinReplicas), int64(b.MaxReplicas))
	case "Counter", "List":
		c := cmp.Or(from.Counter, from.List)
		p.kind = capacityBuffer
		read(strings.ToLower(from.Type), c.BufferSize, "minCapacity", "maxCapacity", c.MinCapacity, c.MaxCapacity)
	default:
		p.kind = policyKind(from.Type)
	}
	return []*policy{&p}
}

// setting returns the input behind a field. Clusters and policies that take the field from the same line share one
// setting, since a line can have only one value. A ceiling that a schedule only follows is not the schedule's own.
func (s *site) setting(o *manifest.Object, field tree.Path, cause Cause, schedule string, value amount) *setting {
	made := &setting{cause: cause, schedule: schedule, field: field[len(field)-1], given: value, value: value}
	made.pos, made.path = o.Locate(field)
	for _, other := range s.settings {
		if other.pos != made.pos || other.field != made.field || other.given != made.given {
			continue
		}
		if schedule == "" {
			other.schedule, other.path = "", made.path
		}
		return other
	}
	s.settings = append(s.settings, made)
	return made
}
