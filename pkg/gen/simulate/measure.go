package simulate

import (
	"cmp"
	"math"

	"fleetgen/pkg/gen/internal/agones"
)

// samplesPerChart is about how many samples an Outcome has.
const samplesPerChart = 300

// meter watches one site's servers during a replay. Its sums are in steps.
type meter struct {
	state   *siteState
	outcome *Outcome
	// serverSteps and readySteps sum up the servers of every step, and cost sums up their hourly prices.
	serverSteps, readySteps, stepsAtCeiling int
	cost                                    float64
	// waitingAtCeiling and waitingBelow sum up the waiting requests of every step.
	waitingAtCeiling, waitingBelow int
}

// measure replays the group with the input's own values, and gives each site its outcome.
func (g *group) measure() {
	r := g.newReplay()
	meters := make([]meter, len(r.states))
	for i, s := range r.states {
		meters[i] = meter{state: s, outcome: &Outcome{Key: s.key, PerServer: 1}}
	}
	stepsPerSample := agones.DivideUp(g.steps+1, samplesPerChart)
	for r.now <= g.steps {
		step := r.now
		r.advance()
		for i := range meters {
			m := &meters[i]
			if step%stepsPerSample == 0 {
				m.outcome.Samples = append(m.outcome.Samples, Sample{Time: g.timeAt(step), Ready: math.MaxInt})
			}
			m.watch(r)
		}
	}
	r.now = g.steps
	for _, s := range r.states {
		r.giveUp(s, s.waiting)
	}
	for i := range meters {
		g.sites[i].outcome = meters[i].finish(g)
	}
}

// watch records the step that has just been played.
func (m *meter) watch(r *replay) {
	var now Sample
	// The last step is only the moment at which the replay ends, so it takes no time.
	length := min(r.steps+1-r.now, 1)
	for _, p := range m.state.live {
		now.Servers, now.Ready = now.Servers+p.total(), now.Ready+p.ready
		if p.policy == nil {
			now.Ceiling += p.replicas
		} else {
			now.Ceiling, now.Schedule = now.Ceiling+int(min(p.policy.Ceiling(), unlimited)), p.policy.schedule()
			p.policy.demand += max(m.state.wanted, 1)
		}
		if p.Hourly != nil {
			m.cost += *p.Hourly * float64(p.total()*length)
		}
	}
	for _, s := range r.states {
		if s.home() == m.state {
			now.Demand, now.Waiting = now.Demand+s.wanted, now.Waiting+s.waiting
		}
	}
	m.serverSteps, m.readySteps = m.serverSteps+now.Servers*length, m.readySteps+now.Ready*length
	if now.Ceiling > 0 && now.Servers >= now.Ceiling {
		m.stepsAtCeiling, m.waitingAtCeiling = m.stepsAtCeiling+length, m.waitingAtCeiling+now.Waiting
	} else {
		m.waitingBelow += now.Waiting
	}
	m.outcome.PeakServers = max(m.outcome.PeakServers, now.Servers)

	sample := &m.outcome.Samples[len(m.outcome.Samples)-1]
	sample.Demand, sample.Waiting = max(sample.Demand, now.Demand), max(sample.Waiting, now.Waiting)
	sample.Servers, sample.Ceiling = max(sample.Servers, now.Servers), max(sample.Ceiling, now.Ceiling)
	sample.Ready, sample.Schedule = min(sample.Ready, now.Ready), now.Schedule
}

func (m *meter) finish(g *group) *Outcome {
	o, s := m.outcome, m.state
	hours := func(steps float64) float64 { return twoDecimals(steps * float64(g.step) / 3600) }
	o.Requests, o.Waited, o.NeverServed, o.Interrupted = s.requests, s.waited, s.neverServed, s.interrupted
	o.MeanWaitSeconds = twoDecimals(float64(s.totalWait*g.step) / float64(max(s.waited, 1)))
	o.LongestWaitSeconds, o.SecondsAtCeiling = s.longestWait*g.step, m.stepsAtCeiling*g.step
	o.IdleHours, o.ServerHours = hours(float64(m.readySteps)), hours(float64(m.serverSteps))
	o.MatchSeconds, o.Doubt = s.match.Seconds(), s.doubt
	switch {
	case o.Waited == 0:
	case len(s.live) == 0 && len(s.route) == 0:
		o.Cause = NoServers
	case m.waitingAtCeiling > m.waitingBelow:
		o.Cause = Ceiling
	default:
		o.Cause = Buffer
	}
	var prices []*Cost
	for _, p := range s.pools {
		o.PerServer, o.BootSeconds = p.capacity-p.taken, max(o.BootSeconds, p.boot.Seconds())
		if p.Hourly != nil {
			prices = append(prices, &Cost{Currency: p.Cluster.Prices.Currency})
		}
	}
	if cost := sumOf(prices); cost != nil && len(prices) == len(s.pools) {
		o.Cost = &Cost{hours(m.cost), cost.Currency}
	}
	return o
}

// sumOf adds up costs. It returns nil unless there are some, and all are in one currency.
func sumOf(costs []*Cost) *Cost {
	var sum *Cost
	for _, cost := range costs {
		if cost == nil || cost.Currency != costs[0].Currency {
			return nil
		}
		sum = &Cost{twoDecimals(cmp.Or(sum, &Cost{}).Amount + cost.Amount), cost.Currency}
	}
	return sum
}

func twoDecimals(n float64) float64 { return math.Round(n*100) / 100 }
