package hook

import (
	"cmp"
	"fmt"
	"math"
)

// Floor is the least that a counter or list must show. One without a key asks nothing.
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

// shortfall describes the first floor that is not met, or returns "".
func (r rollout) shortfall(options VerifyOptions) string {
	return cmp.Or(
		r.below("counter", options.Counter, func(s server, key string) (int64, *int64) {
			return s.Status.Counters[key].Count, s.Status.Counters[key].Capacity
		}),
		r.below("list", options.List, func(s server, key string) (int64, *int64) {
			return int64(len(s.Status.Lists[key].Values)), s.Status.Lists[key].Capacity
		}),
	)
}

// below adds up servers itself, because a set's totals include servers that never came up.
func (r rollout) below(kind string, floor Floor, read func(s server, key string) (used int64, capacity *int64)) string {
	var free, inUse int64
	for _, s := range r.servers {
		used, capacity := read(s, floor.Key)
		if state := s.state(); capacity == nil || state != ready && state != allocated {
			continue
		}
		if r.current.sets[s.set()] {
			free = add(free, *capacity-used)
		}
		inUse = add(inUse, used)
	}
	switch {
	case free < floor.MinAvailable:
		return fmt.Sprintf("the new build has room for %d in %s %q and needs %d", free, kind, floor.Key, floor.MinAvailable)
	case inUse < floor.MinCount:
		return fmt.Sprintf("the fleet has %d in %s %q and needs %d", inUse, kind, floor.Key, floor.MinCount)
	}
	return ""
}

// add stops at the largest number, which games use as a capacity to mean no limit.
func add(sum, n int64) int64 { return sum + min(max(n, 0), math.MaxInt64-sum) }
