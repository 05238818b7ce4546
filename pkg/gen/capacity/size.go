package capacity

import (
	"cmp"
	"slices"
	"strings"
	"time"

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
	var sizes []size
	for _, s := range fleet.Sizings(policy) {
		if at != nil && s.Schedule != nil && !s.Schedule.Calendar().Active(*at) {
			continue
		}
		name := s.ID
		switch {
		case policy == nil && s.Max == 0 && fleet.Spec.Replicas != nil:
			name = "draining"
		case name == "" && s.Schedule != nil:
			name = "schedule"
		case name == "" || name == model.FallbackID:
			name = strings.ToLower(s.Type)
		}
		sizes = append(sizes, size{name, s.Floor(), s.Ceiling(), s.Spare(s.Ceiling()), !s.Known()})
		if at != nil && s.Known() { // After a webhook, which may fail, the chain can go on.
			break
		}
	}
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
