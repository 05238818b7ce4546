package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/shell"
)

// tune finds the cheapest values, writes them into a copy of the input, and replays the demand against that copy.
//
// A group whose waits are over the limit first gets more servers than any demand needs. Its ceilings then come down
// as far as they can with no more waiting. Last, each buffer and its floors are searched. Every value is tried by a
// replay, and every step leaves the waits within the limit.
func (sim *simulation) tune(ctx context.Context, p *gen.Project, all *studio, result *Result) error {
	// The sizes of `fleetgen scale` would hide the new lines, so the advice includes taking those sizes back.
	var resets []string
	files := all.withoutScale(func(region, fleet, field string) bool {
		s := all.named[[2]string{region, fleet}]
		reset := field == "" && s != nil && s.outcome != nil && s.demandIsKnown() &&
			len(all.project.Input.Get("scale", region, fleet).Children()) > 0
		if reset {
			resets = append(resets, shell.Command("fleetgen", "scale", fleet, "--region", region, "--reset"))
		}
		return reset
	})
	if files != nil {
		p = p.With(files...)
		unscaled, findings, err := openStudio(p)
		if unscaled == nil {
			result.Tuning = &Tuning{Resets: resets, Refusals: errorsAmong(findings)}
			return err
		}
		all = unscaled
		if _, _, err := sim.replay(all); err != nil {
			return err
		}
	}
	result.Tuning = &Tuning{Resets: resets}
	source, err := readSource(p)
	if err != nil {
		return err
	}
	limit := sim.MaxWaiting / 100
	parallel.Each(len(all.groups), func(i int) { all.groups[i].makeAmple(limit) })
	settings := source.settingsOf(all)
	for _, field := range []field{ceilingField, bufferField} {
		for _, round := range inRounds(knobsOf(settings, field)) {
			parallel.Each(len(round), func(i int) {
				if ctx.Err() == nil {
					newSearch(round[i], limit).run()
				}
			})
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	keepSchedulesAbove(all)
	tuned, err := source.rewrite(p, settings, result.Tuning)
	if tuned == nil {
		return err
	}
	after, _, err := sim.replay(tuned)
	if after == nil {
		return err
	}
	result.Tuning.Cost = after.Cost
	for i, f := range result.Fleets {
		key := [2]string{f.Region, f.Name}
		if s := tuned.named[key]; s.outcome != nil {
			f.Tuned, f.TunedOutcome, f.NotTuned = s.values(), s.outcome, all.named[key].stuck
			if f.NotTuned == "" && s.outcome.WaitedPercent() > sim.MaxWaiting {
				f.NotTuned = "no edit of the CUE files gives it enough; `fleetgen explain` shows what sets its size"
			}
			result.Fleets[i] = f
		}
	}
	return nil
}

// makeAmple gives every policy more servers than any demand needs, if too many requests waited. A site where too many
// requests still wait is marked as stuck, and gets its own values back.
func (g *group) makeAmple(limit float64) {
	tooMany := func(waited, requests int) bool { return float64(waited) > limit*float64(requests) }
	if !slices.ContainsFunc(g.sites, func(s *site) bool {
		return s.outcome != nil && tooMany(s.outcome.Waited, s.outcome.Requests)
	}) {
		return
	}
	for _, s := range g.sites {
		for _, p := range s.policies() {
			if p.demand > 0 && !s.isCanary() {
				p.Buffer, p.Max = agones.Amount{Number: s.ample()}, max(p.Max, unlimited)
				setFixedSize(p, s.ample())
			}
		}
	}
	r, _ := g.play(nil)
	for _, s := range r.states {
		switch {
		case !tooMany(s.waited, s.requests):
			continue
		case s.isCanary():
			s.stuck = "it is a canary, which keeps the size that it was given"
		case len(s.live) == 0 && len(s.route) == 0:
			s.stuck = "it is lost or draining, and no region in its failover is left to take the demand"
		case slices.ContainsFunc(s.pools, func(p *poolSpec) bool {
			return slices.ContainsFunc(p.changes, func(c policyChange) bool { return c.policy == nil })
		}):
			s.stuck = "for a part of the time, no policy is active"
		default:
			s.stuck = fmt.Sprintf("Agones starts at most %d servers of a Fleet at once; add a cluster", mostStarting)
		}
		for _, p := range s.policies() {
			p.Sizing = p.given
		}
	}
}

// setFixedSize sets the size of a Fleet that has no autoscaler, and leaves any other policy alone.
func setFixedSize(p *policy, size int64) {
	if p.Type == agones.FixedSize {
		p.Buffer, p.Min, p.Max = agones.Amount{}, size, size
	}
}

func (s *site) demandIsKnown() bool { return s.points != nil && s.doubt == "" && s.lostAt == never }

func (s *site) isCanary() bool { return s.places[0].Input.CanaryOf != "" }

func (s *site) policies() []*policy {
	var all []*policy
	for _, pool := range s.pools {
		all = append(all, pool.policies...)
	}
	return all
}

// ample is a buffer that holds the group's whole demand, and stands in for the servers that are being replaced.
func (s *site) ample() int64 {
	peak, boots := 10.0, 0.0
	for _, member := range s.group.sites {
		if len(member.points) > 0 {
			peak += slices.MaxFunc(member.points, func(a, b point) int { return cmp.Compare(a.value, b.value) }).value
			for _, pool := range s.pools {
				boots = max(boots, pool.boot.Seconds()/member.match.Seconds())
			}
		}
	}
	for _, pool := range s.pools {
		peak += float64(pool.leastReady()) * float64(pool.capacity)
	}
	return int64(min(peak*(2+boots), unlimited/2))
}

// leastReady is the fewest Ready servers that the tuner leaves. A release must not take them all in one step, and
// the check after a sync must find as many as it asks for.
func (p *poolSpec) leastReady() int64 {
	least := max(2, int64(p.Input.Verify.MinReady))
	if update := p.Input.Strategy.RollingUpdate; update != nil && update.MaxUnavailable != nil {
		least = max(least, int64(update.MaxUnavailable.IntVal)+1)
	}
	if floor := cmp.Or(p.Input.Verify.Counter, p.Input.Verify.List); floor != nil && p.capacity > 1 {
		least = max(least, agones.DivideUp(floor.MinAvailable, int64(p.capacity-p.taken)))
	}
	return least
}

// keepSchedulesAbove raises the ceiling of each schedule that allowed as many servers as the fleet's own policy, and
// would now allow fewer.
func keepSchedulesAbove(all *studio) {
	for _, s := range all.sites {
		for _, pool := range s.pools {
			own := pool.policies[len(pool.policies)-1]
			for _, p := range pool.policies {
				if own.Schedule == nil && p.Type == own.Type && p.given.Max >= own.given.Max {
					p.Max = max(p.Max, own.Max)
				}
			}
		}
	}
}

// play replays the group, and returns what its Ready servers cost. It ends early if stop, which may be nil, says so.
func (g *group) play(stop func(r *replay, idle float64) bool) (r *replay, idle float64) {
	const stepsPerLook = 512
	r = g.newReplay()
	for r.now <= g.steps && (stop == nil || !stop(r, idle)) {
		for range min(stepsPerLook, g.steps+1-r.now) {
			r.advance()
		}
		for _, s := range r.states {
			for _, p := range s.live {
				idle += float64(p.readySteps*g.step) * cmp.Or(*cmp.Or(p.Hourly, new(0.0)), 1)
				p.readySteps = 0
			}
		}
	}
	return r, idle
}

// knob is settings that take one value together.
type knob []*setting

func (k knob) groups() []*group {
	var groups []*group
	for _, s := range k {
		if !slices.Contains(groups, s.site.group) {
			groups = append(groups, s.site.group)
		}
	}
	return groups
}

// largest returns the largest of some number over the knob's settings.
func (k knob) largest(of func(*setting) int64) int64 {
	return of(slices.MaxFunc(k, func(a, b *setting) int { return cmp.Compare(of(a), of(b)) }))
}

// knobsOf sorts the tunable settings of one field into their knobs.
func knobsOf(settings []*setting, of field) []knob {
	var knobs []knob
	index := map[knobKey]int{}
	for _, s := range settings {
		if s.field != of || !s.tunable() {
			continue
		}
		if _, found := index[s.knob]; !found {
			index[s.knob], knobs = len(knobs), append(knobs, nil)
		}
		knobs[index[s.knob]] = append(knobs[index[s.knob]], s)
	}
	return knobs
}

// inRounds orders knobs so that those of one round share no group, and can be searched side by side.
func inRounds(knobs []knob) [][]knob {
	var rounds [][]knob
	firstFree := map[*group]int{}
	for _, k := range knobs {
		round := 0
		for _, g := range k.groups() {
			round = max(round, firstFree[g])
		}
		for _, g := range k.groups() {
			firstFree[g] = round + 1
		}
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], k)
	}
	return rounds
}

// search looks for the cheapest value of one knob.
type search struct {
	knob  knob
	limit float64
	// allowed is how many of each site's requests may wait.
	allowed map[*site]int
	// lowers is false where the knob also sizes a fleet whose demand is not fully known.
	lowers bool
}

// newSearch shares out the waiting that is still allowed. A ceiling gets none, since waits at a ceiling are long.
// A buffer gets the share of the demand that it serves, among the policies that are still to be searched.
func newSearch(k knob, limit float64) *search {
	s := &search{knob: k, limit: limit, allowed: map[*site]int{}}
	s.lowers = !slices.ContainsFunc(k, func(one *setting) bool { return !one.lowers })
	before := map[*site]float64{}
	for _, one := range k {
		if _, found := before[one.site]; !found {
			before[one.site] = one.site.unsearched()
		}
		if one.field == bufferField || one.policy.Type == agones.FixedSize {
			one.policy.searched = true
		}
	}
	for _, g := range k.groups() {
		r, _ := g.play(nil)
		for _, state := range r.states {
			share := 1.0
			if before[state.site] > 0 {
				share -= state.unsearched() / before[state.site]
			}
			spare := max(limit*float64(state.requests)-float64(state.waited), 0)
			s.allowed[state.site] = state.waited + int(spare*share)
		}
	}
	return s
}

// unsearched sums up the demand under the policies whose buffers have not been searched yet.
func (s *site) unsearched() (demand float64) {
	for _, p := range s.policies() {
		if !p.searched {
			demand += float64(p.demand)
		}
	}
	return demand
}

func (s *search) run() {
	k := s.knob
	switch {
	case k[0].field == bufferField:
		s.searchBuffer()
	case k[0].policy.Type == agones.FixedSize:
		least := k.largest(func(one *setting) int64 { return min(one.pool.leastReady(), one.policy.given.Max) })
		if !s.lowers {
			least = k.largest((*setting).givenNumber)
		}
		s.lower(least, setFixedSize)
	default:
		s.lower(k[0].givenNumber(), func(p *policy, ceiling int64) { p.Max = max(ceiling, p.given.Max) })
	}
}

// lower gives a ceiling or a fixed size the lowest value, from least on, that is enough.
func (s *search) lower(least int64, set func(*policy, int64)) {
	most := max(least, s.knob.largest(func(one *setting) int64 {
		return min(one.policy.Max, one.site.ample()*int64(one.pool.capacity)/int64(one.pool.capacity-one.pool.taken))
	}))
	setAll := func(value int64) {
		for _, one := range s.knob {
			set(one.policy, value)
		}
	}
	// Where Agones cannot start servers fast enough, the ceiling must hold the whole buffer beside the matches.
	if _, idle := s.lowest(s.knob.groups(), least, most, math.Inf(1), setAll); math.IsInf(idle, 1) {
		s.lowest(s.knob.groups(), most, min(2*most, unlimited), math.Inf(1), setAll)
	}
}

// try replays a group, and says whether few enough requests waited. After too many have waited, the replay goes on
// only to learn whether the idle cost reaches the budget.
func (s *search) try(g *group, budget float64) (enough bool, idle float64) {
	tooMany := func(state *siteState) bool { return state.stuck == "" && state.waited > s.allowed[state.site] }
	r, idle := g.play(func(r *replay, idle float64) bool {
		return (idle >= budget || math.IsInf(budget, 1)) && slices.ContainsFunc(r.states, tooMany)
	})
	// There are fewer requests when more of them wait, so the share is checked too.
	return !slices.ContainsFunc(r.states, func(state *siteState) bool {
		return tooMany(state) || state.stuck == "" && float64(state.waited) > s.limit*float64(state.requests)
	}), idle
}

// lowest sets the lowest value in a range that is enough for all the groups, to within half a percent, and returns
// its idle cost. The cost is infinite if no value is enough for less than the budget.
//
// It moves the group that needs the most to the front, so that the next call replays the others only once.
func (s *search) lowest(groups []*group, value, most int64, budget float64, set func(int64)) (int64, float64) {
	sum := 0.0
	set(value)
	for i := 0; i < len(groups); i++ {
		enough, idle := s.try(groups[i], budget-sum)
		if !enough {
			if value, idle = s.raise(groups[i], value, most, idle, budget-sum, set); math.IsInf(idle, 1) {
				return value, idle
			}
			groups[0], groups[i] = groups[i], groups[0]
			sum, i = 0, 0
		}
		if sum += idle; sum >= budget {
			return value, math.Inf(1)
		}
	}
	return value, sum
}

// raise bisects between low and most. The value low was not enough for the group, and its replay had the given cost.
// If a value that is not enough already costs the whole budget, raise gives up and sets most.
func (s *search) raise(g *group, low, most int64, cost, budget float64, set func(int64)) (int64, float64) {
	high, idle := most+1, math.Inf(1)
	for enough := false; high > most && low < most || high-low > max(1, low/200); {
		if !enough && cost >= budget {
			high, idle = most, math.Inf(1)
			break
		}
		middle := min(max(int64(math.Sqrt(float64(low)*float64(high))), low+1), high-1)
		set(middle)
		if enough, cost = s.try(g, budget); enough {
			high, idle = middle, cost
		} else {
			low = middle
		}
	}
	set(min(high, most))
	return min(high, most), idle
}

// bufferSearch looks for the cheapest pair of a buffer and its floors.
type bufferSearch struct {
	*search
	// floors are the knobs of the minimums, and groups holds the groups of each.
	floors []knob
	groups [][]*group
	// start and best hold the Sizing of each policy of the knob.
	start, best map[*policy]agones.Sizing
	bestCost    float64
	// tried holds what each buffer has given.
	tried map[agones.Amount]trial
}

type trial struct {
	cost float64
	// floors are the lowest that are enough. One that is as low as the buffer allows anyway is not needed.
	floors []int64
	needed []bool
}

func (s *search) searchBuffer() {
	k := s.knob
	b := &bufferSearch{search: s, start: k.sizings(), tried: map[agones.Amount]trial{}}
	var floors []*setting
	for _, one := range k {
		floors = append(floors, one.floor)
		one.policy.Buffer, one.policy.Min = one.policy.given.Buffer, one.policy.given.Min
	}
	b.floors = knobsOf(floors, floorField)
	for _, floor := range b.floors {
		b.groups = append(b.groups, floor.groups())
	}
	// The input's own values stay unless others are cheaper.
	_, b.bestCost = s.lowest(k.groups(), 0, 0, math.Inf(1), func(int64) {})
	b.best = k.sizings()

	given := k[0].policy.given.Buffer
	least, leastPercent := k.largest(func(one *setting) int64 { return one.units(one.pool.leastReady()) }), int64(1)
	if !s.lowers {
		least, leastPercent = max(least, k.largest((*setting).givenNumber)), k.largest((*setting).givenNumber)
	}
	if s.lowers || !given.Percent {
		most := max(least, k.largest(b.most))
		// A buffer that is enough with no floor is the largest that is worth trying.
		most, _ = s.lowest(k.groups(), least, most, math.Inf(1), func(size int64) {
			for _, floor := range b.floors {
				b.set(floor, agones.Amount{Number: size}, 0)
			}
		})
		b.descend(false, least, most, least, most, (least+most)/2)
	}
	if s.lowers || given.Percent {
		b.descend(true, leastPercent, 99, 12, 25, 5, 50, leastPercent)
	}
	restore(b.best)
}

func (k knob) sizings() map[*policy]agones.Sizing {
	all := map[*policy]agones.Sizing{}
	for _, one := range k {
		all[one.policy] = one.policy.Sizing
	}
	return all
}

func restore(sizings map[*policy]agones.Sizing) {
	for p, sizing := range sizings {
		p.Sizing = sizing
	}
}

// most is the largest buffer or floor that is of any use to a setting.
func (b *bufferSearch) most(one *setting) int64 {
	return min(b.start[one.policy].Max, one.site.ample()*int64(one.pool.capacity))
}

// descend tries some buffers of one kind, and then ever closer neighbours of the cheapest. The first wins a tie.
func (b *bufferSearch) descend(percent bool, least, most int64, first ...int64) {
	// A buffer that costs this much more than the best one has no neighbour that is better.
	const hopeless = 1.5
	at, cost := int64(0), math.Inf(1)
	improves := func(number int64) bool {
		buffer := agones.Amount{Number: min(max(number, least), most), Percent: percent}
		if _, found := b.tried[buffer]; !found && b.costOf(buffer, min(cost, hopeless*b.bestCost)) < cost {
			at, cost = buffer.Number, b.tried[buffer].cost
			return true
		}
		return false
	}
	for _, number := range first {
		improves(number)
	}
	for step := max(at/3, 1); at > 0 && step > at/50; {
		if !improves(at-step) && !improves(at+step) {
			step /= 2
		}
	}
}

// costOf finds the lowest floors that are enough with a buffer, and returns the idle cost with them.
func (b *bufferSearch) costOf(buffer agones.Amount, budget float64) float64 {
	t := trial{floors: make([]int64, len(b.floors)), needed: make([]bool, len(b.floors))}
	restore(b.start)
	for i, floor := range b.floors {
		// Floors are searched in whole servers. A larger buffer never needs a higher floor than a smaller one.
		lowest := b.leastFloor(floor, buffer)
		least, most := lowest, floor.largest(func(one *setting) int64 { return b.most(one) / one.policy.Capacity })
		for other, known := range b.tried {
			switch {
			case other.Percent != buffer.Percent || math.IsInf(known.cost, 1):
			case other.Number < buffer.Number:
				most = min(most, known.floors[i]+1)
			case known.needed[i]:
				least = max(least, known.floors[i])
			}
		}
		servers, idle := b.lowest(b.groups[i], least, max(least, most), budget-t.cost, func(servers int64) {
			b.set(floor, buffer, servers)
		})
		t.floors[i], t.needed[i] = servers, servers > lowest
		if t.cost += idle; math.IsInf(t.cost, 1) {
			break
		}
	}
	b.tried[buffer] = t
	if t.cost < b.bestCost {
		b.best, b.bestCost = b.knob.sizings(), t.cost
	}
	return t.cost
}

// leastFloor is the fewest servers with which a buffer keeps enough of them Ready.
func (b *bufferSearch) leastFloor(floor knob, buffer agones.Amount) int64 {
	return floor.largest(func(one *setting) int64 {
		sizing, servers := one.policy.given, one.pool.leastReady()
		sizing.Buffer = buffer
		if !buffer.Percent {
			return max(sizing.Spare(unlimited), servers)
		}
		for sizing.Spare(servers) < one.pool.leastReady() {
			servers++
		}
		return servers
	})
}

// set gives a buffer and a floor to the policies of a floor's knob, in a form that Agones accepts.
func (b *bufferSearch) set(floor knob, buffer agones.Amount, servers int64) {
	least := floor.largest(func(one *setting) int64 {
		if b.lowers && one.lowers {
			return servers * one.policy.Capacity
		}
		return max(servers*one.policy.Capacity, one.policy.given.Min)
	})
	for _, one := range floor {
		p := one.policy
		p.Buffer, p.Min, p.Max = buffer, least, max(b.start[one.policy].Max, least)
		if !buffer.Percent {
			p.Min, p.Max = max(p.Min, buffer.Number), max(p.Max, buffer.Number)
			if p.given.Min == 0 && servers <= p.Spare(unlimited) {
				p.Min = 0 // The buffer alone keeps that many servers.
			}
		}
	}
}

// values returns the numbers of the site's first cluster.
func (s *site) values() *Values {
	if len(s.pools) == 0 {
		return nil
	}
	own := &Values{Schedules: map[string]*Values{}}
	for _, p := range s.pools[0].policies {
		v := own
		if p.Schedule != nil && p.Known() {
			v = &Values{}
			own.Schedules[p.schedule()] = v
		}
		switch size := new(intstr.Parse(p.Buffer.String())); p.Type {
		case agones.FixedSize:
			v.Replicas = &p.Max
		case "Buffer":
			v.BufferSize, v.MinReplicas, v.MaxReplicas = size, &p.Min, &p.Max
		case "Counter", "List":
			v.BufferSize, v.MinCapacity, v.MaxCapacity = size, &p.Min, &p.Max
		}
	}
	return own
}
