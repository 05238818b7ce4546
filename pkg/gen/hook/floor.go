package hook

import (
	"cmp"
	"fmt"
	"math"

	"fleetgen/pkg/gen/internal/cluster/live"
)

// Floor is the least that a counter or list must show. A Floor with no key is always met.
type Floor struct {
	Key string
	// MinAvailable is free room on the new build's Ready and Allocated servers.
	MinAvailable int64
	// MinCount is what is in use on the servers of every build, since players stay on the old one.
	MinCount int64
}

func (f Floor) check(kind string) error {
	if f.MinAvailable < 0 || f.MinCount < 0 || (f.Key == "") != (f.MinAvailable == 0 && f.MinCount == 0) {
		return fmt.Errorf("a floor on a %s needs both its key and a minimum of 1 or more", kind)
	}
	return nil
}

// usage reads one of a server's counters or lists. The capacity is nil if the server has no such key.
type usage func(s live.Server, key string) (used int64, capacity *int64)

// shortfall describes the first floor that is not met, or returns "".
func (r rollout) shortfall(options VerifyOptions) string {
	return cmp.Or(
		r.below("counter", options.Counter, func(s live.Server, key string) (int64, *int64) {
			return s.Status.Counters[key].Count, s.Status.Counters[key].Capacity
		}),
		r.below("list", options.List, func(s live.Server, key string) (int64, *int64) {
			return int64(len(s.Status.Lists[key].Values)), s.Status.Lists[key].Capacity
		}),
	)
}

// below describes how a floor is missed, or returns "". It adds up the servers itself, because a set's totals
// include servers that never came up.
func (r rollout) below(kind string, floor Floor, read usage) string {
	var free, inUse int64
	for _, s := range r.servers {
		used, capacity := read(s, floor.Key)
		state := s.State()
		if capacity == nil || state != live.Ready && state != live.Allocated {
			continue
		}
		if r.current.sets[s.Set()] {
			free = add(free, *capacity-used)
		}
		inUse = add(inUse, used)
	}
	switch {
	case free < floor.MinAvailable:
		return fmt.Sprintf("the new build has room for %d in %s %q and needs %d",
			free, kind, floor.Key, floor.MinAvailable)
	case inUse < floor.MinCount:
		return fmt.Sprintf("the fleet has %d in %s %q and needs %d", inUse, kind, floor.Key, floor.MinCount)
	}
	return ""
}

// add does not overflow. Games give the largest int64 as a capacity to mean that there is no limit.
func add(sum, n int64) int64 { return sum + min(max(n, 0), math.MaxInt64-sum) }
