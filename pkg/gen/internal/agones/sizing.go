package agones

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/tree"
)

// FixedSize is the Type of the Sizing of a Fleet that has no autoscaler.
const FixedSize = "Fixed"

// Sizing is the arithmetic of one policy for one Fleet, as in Agones's pkg/fleetautoscalers.
// Buffer, Min and Max are in the policy's own unit: servers, or the capacity of a counter or list.
// Floor, Ceiling, Spare and Desired answer in servers.
type Sizing struct {
	// Type is Buffer, Counter, List, Webhook, Wasm or FixedSize.
	Type string
	// ID is the id of the policy's entry in a chain, or "".
	ID string
	// Schedule says when the policy applies. It is nil for a policy that always does.
	Schedule *SchedulePolicy
	// Path leads from the autoscaler's spec.policy to the block with the numbers, such as chain[1].buffer.
	Path tree.Path

	Buffer   Amount
	Min, Max int64

	// Key names the counter or list.
	Key string
	// Capacity is what one server adds, and Taken is how much of that a new server already uses.
	// Capacity is 1 where the unit is servers. It is 0 for a webhook, a Wasm module, and a key that the Fleet lacks.
	Capacity, Taken int64
}

// Amount is a count or a percentage.
type Amount struct {
	Number  int64
	Percent bool
}

// AmountOf reads a count or a percentage. A malformed percentage gives 0.
func AmountOf(size intstr.IntOrString) Amount {
	return Amount{scaled(size, 100, true), size.Type == intstr.String}
}

func (a Amount) String() string {
	if a.Percent {
		return strconv.FormatInt(a.Number, 10) + "%"
	}
	return strconv.FormatInt(a.Number, 10)
}

// Sizings lists the policies that can size a Fleet, in the order in which Agones tries them.
type Sizings []Sizing

// Sizings returns the Fleet's arithmetic under an autoscaler's policy or, for nil, at its fixed size.
func (f *Fleet) Sizings(policy *Policy) Sizings {
	if policy == nil {
		size := int64(*cmp.Or(f.Spec.Replicas, new(int32(0))))
		return Sizings{{Type: FixedSize, Min: size, Max: size, Capacity: 1}}
	}
	return policy.sizings(&f.Spec.Template.Spec, Sizing{})
}

// sizings flattens chains and schedules. The argument s holds what the policies around p have said.
func (p *Policy) sizings(server *GameServerSpec, s Sizing) Sizings {
	s.Type, s.Path = p.Type, s.Path.To(strings.ToLower(p.Type))
	switch {
	case p.Type == "Chain":
		var all Sizings
		for i := range p.Chain {
			entry := Sizing{ID: p.Chain[i].ID, Schedule: s.Schedule, Path: s.Path.At(i)}
			all = append(all, p.Chain[i].sizings(server, entry)...)
			if n := len(all); n > 0 && all[n-1].Schedule == nil && all[n-1].Known() {
				break // This entry always answers, so Agones never tries the next.
			}
		}
		return all
	case p.Type == "Schedule" && p.Schedule != nil:
		s.Schedule, s.Path = p.Schedule, s.Path.To("policy")
		return p.Schedule.Policy.sizings(server, s)
	case p.Type == "Buffer" && p.Buffer != nil:
		b := p.Buffer
		s.Buffer, s.Min, s.Max, s.Capacity = AmountOf(b.BufferSize), int64(b.MinReplicas), int64(b.MaxReplicas), 1
	case p.ByCapacity() != nil:
		b := p.ByCapacity()
		s.Buffer, s.Min, s.Max, s.Key = AmountOf(b.BufferSize), b.MinCapacity, b.MaxCapacity, b.Key
		if counter, found := server.Counters[b.Key]; found && p.Type == "Counter" {
			s.Capacity, s.Taken = Capacity(counter.Capacity), counter.Count
		} else if list, found := server.Lists[b.Key]; found && p.Type == "List" {
			s.Capacity, s.Taken = Capacity(list.Capacity), int64(len(list.Values))
		}
	}
	return Sizings{s}
}

// At returns the policy in force at a time. There is none between the schedules of a chain without a fallback,
// and the Fleet then keeps its size.
func (all Sizings) At(t time.Time) (Sizing, bool) {
	if i := all.Follow()(t); i >= 0 {
		return all[i], true
	}
	return Sizing{}, false
}

// Follow is At for many times in ascending order. The function returns the index of the policy in force, or -1.
func (all Sizings) Follow() func(time.Time) int {
	calendars := make([]*Calendar, len(all))
	for i, s := range all {
		if s.Schedule != nil {
			calendars[i] = s.Schedule.Calendar()
		}
	}
	return func(t time.Time) int {
		return slices.IndexFunc(calendars, func(c *Calendar) bool { return c == nil || c.Active(t) })
	}
}

// Known reports whether the manifests tell the Fleet's size. If not, Floor, Ceiling and Spare return 0.
func (s Sizing) Known() bool { return s.Capacity > 0 }

// ByCapacity reports whether the policy counts room in a counter or a list, and not servers.
func (s Sizing) ByCapacity() bool { return s.Type == "Counter" || s.Type == "List" }

// Room is how much of a new server's capacity is free.
func (s Sizing) Room() int64 { return s.Capacity - s.Taken }

// Fields returns what the manifest calls Min and Max.
func (s Sizing) Fields() (minimum, maximum string) {
	if s.ByCapacity() {
		return "minCapacity", "maxCapacity"
	}
	return "minReplicas", "maxReplicas"
}

// Ceiling is the most servers that the policy asks for. Agones rounds a minimum up, even past the maximum.
func (s Sizing) Ceiling() int64 {
	if !s.Known() {
		return 0
	}
	return max(s.Max/s.Capacity, DivideUp(s.Min, s.Capacity))
}

// Floor is how many servers the policy asks for when nobody plays.
func (s Sizing) Floor() int64 {
	switch {
	case !s.Known():
		return 0
	case s.Buffer.Percent:
		return DivideUp(s.Min, s.Capacity)
	}
	return max(DivideUp(s.Min, s.Capacity), s.Spare(s.Ceiling()))
}

// Spare is the buffer in servers: how many the policy keeps Ready in a Fleet of that size whose others are full.
func (s Sizing) Spare(size int64) int64 {
	if !s.Known() {
		return 0
	}
	room := max(s.Room(), 1)
	if !s.Buffer.Percent {
		return min(DivideUp(s.Buffer.Number, room), size)
	}
	// The percentage is of what full servers hold plus the free room, and a Ready server offers only its room.
	percent, free := float64(s.Buffer.Number), float64(room)/float64(s.Capacity)
	return int64(math.Ceil(float64(size) * percent / (percent + (100-percent)*free)))
}

// Load is a Fleet as its autoscaler sees it.
type Load struct {
	// Servers includes those that are starting.
	Servers, Allocated int64
	// Used is what players have added to the counter or list, over all Allocated servers.
	Used int64
}

// Desired returns the replicas that one run of the autoscaler asks for. The Sizing must be valid and have Room.
func (s *Sizing) Desired(now Load) int64 {
	if s.Key == "" {
		return min(max(now.Allocated+s.bufferFor(now.Allocated), s.Min), s.Max)
	}
	inUse, total, room := now.Allocated*s.Taken+now.Used, now.Servers*s.Capacity, s.Capacity-s.Taken
	short := s.bufferFor(inUse) - (now.Servers*room - now.Used)
	switch {
	case s.Buffer.Percent && inUse == 0 && s.Capacity >= s.Min:
		return 1
	case total < s.Min:
		return DivideUp(s.Min, s.Capacity)
	case short < 0:
		return max(now.Servers-min(now.Servers-now.Allocated, -short/room, (total-s.Min)/s.Capacity), 1)
	case total > s.Max:
		return max(s.Max/s.Capacity, now.Allocated, 1)
	}
	return min(now.Servers+DivideUp(short, room), s.Max/s.Capacity)
}

// bufferFor returns what the policy keeps free beside what is in use. A percentage is a share of their sum.
func (s *Sizing) bufferFor(inUse int64) int64 {
	if s.Buffer.Percent {
		return DivideUp(inUse*100, 100-s.Buffer.Number) - inUse
	}
	return s.Buffer.Number
}

// DivideUp divides, and rounds up.
func DivideUp[N int | int64](a, b N) N {
	if a%b > 0 {
		return a/b + 1
	}
	return a / b
}

// scaled turns a count, or a percentage of whole, into a count. A malformed percentage gives 0.
func scaled(size intstr.IntOrString, whole int64, roundUp bool) int64 {
	count, _ := intstr.GetScaledValueFromIntOrPercent(&size, int(whole), roundUp)
	return int64(count)
}
