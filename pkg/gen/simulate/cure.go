package simulate

import (
	"cmp"
	"math"
	"slices"
)

// cure finds the smallest values with which no request of the site waits, or says why there are none.
//
// It first makes every buffer and ceiling larger than any demand needs. It then lowers them one at a time, buffers
// first, each as far as it will go and never below the input's own value. Every value is tried by a replay.
func (g *group) cure(s *site) (cures []Cure, whyNot string) {
	defer func() {
		for _, setting := range s.settings {
			setting.value = setting.given
		}
	}()
	var buffers, ceilings []*setting
	for _, setting := range s.settings {
		if setting.used && setting.cause == Buffer {
			buffers = append(buffers, setting)
		} else if setting.used {
			ceilings = append(ceilings, setting)
		}
	}
	if !g.raiseAll(s, buffers, ceilings) {
		return nil, s.whyNoCure()
	}
	for _, buffer := range buffers {
		g.lower(s, buffer, buffer.given)
	}
	for _, ceiling := range ceilings {
		g.lower(s, ceiling, s.lowestCeiling(ceiling))
	}
	return s.changedSettings(), ""
}

// raiseAll makes every setting ample, and reports whether that stops the waiting.
func (g *group) raiseAll(s *site, buffers, ceilings []*setting) bool {
	peak := 1.0
	for _, member := range g.sites {
		if len(member.points) > 0 {
			peak += slices.MaxFunc(member.points, func(a, b point) int { return cmp.Compare(a.value, b.value) }).value
		}
	}
	// A buffer has to hold the whole demand, and stand in for the servers that are being replaced.
	ample := amount{number: min(int(peak)*(2+g.boot/g.match), unlimited/2)}
	for _, buffer := range buffers {
		buffer.value = amount{number: max(ample.number, buffer.given.number)}
	}
	for _, ceiling := range ceilings {
		ceiling.value = amount{number: unlimited}
	}
	return !g.anyoneWaits(s)
}

// lower gives a setting the smallest value, from least on, with which no request waits. Its present value must be one.
func (g *group) lower(s *site, setting *setting, least amount) {
	enough := setting.value
	waitsWith := func(number int) bool {
		setting.value = amount{number, least.percent}
		return g.anyoneWaits(s)
	}
	if !waitsWith(least.number) {
		return
	}
	low, high := least.number, enough.number
	if least.percent {
		high = 99
		// No share of a small fleet is enough for a sudden jump. The buffer then has to be a number.
		if waitsWith(high) {
			low, high, least.percent = 0, enough.number, false
		}
	}
	// A replay ends at the first wait, so a value that is too small is cheap to try. The search starts low.
	for high-low > 1 {
		middle := min(low+max(low/2, 1), (low+high)/2)
		if waitsWith(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	setting.value = amount{high, least.percent}
}

func (g *group) anyoneWaits(s *site) bool {
	r := g.newReplay()
	state := r.stateOf(s)
	for r.now <= g.steps && state.waited == 0 {
		r.advance()
	}
	return state.waited > 0
}

// lowestCeiling is the input's own ceiling, or more where a raised buffer would not fit under it.
func (s *site) lowestCeiling(ceiling *setting) amount {
	lowest := ceiling.given
	for _, pool := range s.pools {
		for _, p := range pool.policies {
			if p.ceiling == ceiling && p.buffer != nil && !p.buffer.value.percent {
				lowest.number = max(lowest.number, p.buffer.value.number)
			}
		}
	}
	return lowest
}

// changedSettings lists the settings that differ from the input, with each minimum that has to follow its buffer.
func (s *site) changedSettings() []Cure {
	for _, pool := range s.pools {
		for _, p := range pool.policies {
			if p.floor != nil {
				p.floor.value.number = p.lowest()
			}
		}
	}
	var cures []Cure
	for _, setting := range s.settings {
		if setting.value == setting.given {
			continue
		}
		cure := Cure{
			Cause: setting.cause, Schedule: setting.schedule, Pos: setting.pos, Path: setting.path,
			Field: setting.field, From: setting.given.String(), To: setting.value.String(),
		}
		if cure.Schedule != "" {
			cure.Cause = Schedule
		}
		cures = append(cures, cure)
	}
	return cures
}

func (s *site) whyNoCure() string {
	const noFailover = ", and no region in its failover is left to take the demand"
	switch {
	case len(s.pools) == 0:
		return "the fleet is draining or has no size" + noFailover
	case s.lostAt != math.MaxInt64:
		return "the region is lost" + noFailover
	}
	return "for a part of the time, no policy is active"
}
