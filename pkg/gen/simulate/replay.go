package simulate

import (
	"slices"

	"fleetgen/pkg/gen/internal/agones"
)

// replay is one run through a group's demand.
type replay struct {
	*group
	states []*siteState
	now    int
}

// siteState is a site during a replay: its servers, and the players whose demand is written for it.
type siteState struct {
	*site
	live []*pool
	// route lists the sites that the demand is offered to, in order. It is empty if none is left.
	route                    []*siteState
	demand                   cursor
	wanted, playing, waiting int
	running                  queue[matches]
	waits                    queue[wait]
	// turn spreads requests over the clusters.
	turn int
	tally
}

// wait is some requests that began to wait at the same step.
type wait struct {
	since, count int
	countedIn    *siteState
}

// tally counts a site's requests. Waits are in steps.
type tally struct{ requests, waited, neverServed, totalWait, longestWait, interrupted int }

func (g *group) newReplay() *replay {
	r := &replay{group: g}
	for _, s := range g.sites {
		state := &siteState{site: s, demand: cursor{points: s.points}}
		for _, spec := range s.pools {
			state.live = append(state.live, newPool(g, spec))
		}
		r.states = append(r.states, state)
	}
	r.loseRegions()
	r.reroute()
	r.warmUp()
	return r
}

// advance plays one step.
func (r *replay) advance() {
	if r.loseRegions() {
		r.reroute()
	}
	for _, s := range r.states {
		for _, p := range s.live {
			p.finishBoots(r.now)
		}
		for ; !s.running.empty() && s.running.front().endsAt <= r.now; s.running.dropFront() {
			ended := s.running.front()
			s.playing -= ended.count
			ended.pool.end(ended, r.reuseServers)
		}
	}
	for _, s := range r.states {
		r.serve(s)
	}
	for _, s := range r.states {
		for _, p := range s.live {
			if r.now >= p.nextSync {
				p.autoscale(r.now)
			}
			p.reconcile(r.now)
			p.readySteps += p.ready
		}
	}
	r.now++
}

func (r *replay) seconds() int64 { return r.start + int64(r.now*r.step) }

// cursor reads a curve from its start to its end. It drops each point once the next one has been reached.
type cursor struct{ points []point }

// demandAt reads the demand. Times must not go backwards. Outside the curve, its nearest end holds.
func (c *cursor) demandAt(at int64) int {
	if len(c.points) == 0 {
		return 0
	}
	for len(c.points) > 1 && c.points[1].at <= at {
		c.points = c.points[1:]
	}
	from, rise := c.points[0], 0.0
	if len(c.points) > 1 && at > from.at {
		rise = (c.points[1].value - from.value) * float64(at-from.at) / float64(c.points[1].at-from.at)
	}
	return int(from.value + rise + 0.5)
}

// home is the site in which a request counts if it has to wait.
func (s *siteState) home() *siteState {
	if len(s.route) > 0 {
		return s.route[0]
	}
	return s
}

// serve gives servers to the requests that have waited longest, and then to the new ones. When demand falls, the
// newest requests stop waiting, and running matches go on.
func (r *replay) serve(s *siteState) {
	s.wanted = s.demand.demandAt(r.seconds())
	r.giveUp(s, s.playing+s.waiting-s.wanted)
	for s.waiting > 0 {
		oldest := s.waits.front()
		served := r.place(s, oldest.count, false)
		r.endWait(s, oldest, served)
		if oldest.count > 0 {
			break
		}
		s.waits.dropFront()
	}
	requests := s.wanted - s.playing - s.waiting
	if requests <= 0 {
		return
	}
	if left := requests - r.place(s, requests, true); left > 0 {
		home := s.home()
		home.requests, home.waited, s.waiting = home.requests+left, home.waited+left, s.waiting+left
		s.waits.push(wait{r.now, left, home})
	}
}

// giveUp ends the wait of up to count requests, which get no server.
func (r *replay) giveUp(s *siteState, count int) {
	for count > 0 && s.waiting > 0 {
		newest := s.waits.back()
		leaving := min(count, newest.count)
		newest.countedIn.neverServed += leaving
		count -= leaving
		r.endWait(s, newest, leaving)
		if newest.count == 0 {
			s.waits.dropBack()
		}
	}
}

func (r *replay) endWait(s *siteState, w *wait, count int) {
	if count > 0 {
		w.countedIn.totalWait += count * (r.now - w.since)
		w.countedIn.longestWait = max(w.countedIn.longestWait, r.now-w.since)
		w.count, s.waiting = w.count-count, s.waiting-count
	}
}

// place starts up to count matches along the site's route, and returns how many it started.
func (r *replay) place(s *siteState, count int, areNew bool) int {
	left := count
	for _, host := range s.route {
		before := left
		// Each cluster is offered an even share first, and then whatever the others had no room for.
		for offers := len(host.live); offers > 1-len(host.live) && left > 0; offers-- {
			p, share := host.live[0], left
			if len(host.live) > 1 {
				host.turn = (host.turn + 1) % len(host.live)
				p, share = host.live[host.turn], agones.DivideUp(left, max(offers, 1))
			}
			if here := min(share, p.room()); here > 0 {
				p.start(here, r.now+s.matchSteps, &s.running)
				left -= here
			}
		}
		if areNew {
			host.requests += before - left
		}
	}
	s.playing += count - left
	return count - left
}

// loseRegions takes away the servers of each region whose time has come, and reports whether there was one.
// The players of its matches ask for new ones at once.
func (r *replay) loseRegions() (found bool) {
	for _, lost := range r.states {
		if len(lost.live) == 0 || r.seconds() < lost.lostAt {
			continue
		}
		for _, s := range r.states {
			var kept queue[matches]
			for _, m := range s.running.all() {
				if slices.Contains(lost.live, m.pool) {
					s.playing, lost.interrupted = s.playing-m.count, lost.interrupted+m.count
				} else {
					kept.push(m)
				}
			}
			s.running = kept
		}
		lost.live, found = nil, true
	}
	return found
}

// reroute sends each site's demand to that site's servers. A site with no servers sends the demand along its failover.
func (r *replay) reroute() {
	for _, s := range r.states {
		candidates := s.failover
		if len(s.live) > 0 {
			candidates = []*site{s.site}
		}
		s.route = nil
		for _, candidate := range candidates {
			if host := r.stateOf(candidate); len(host.live) > 0 {
				s.route = append(s.route, host)
			}
		}
	}
}

func (r *replay) stateOf(s *site) *siteState { return r.states[slices.Index(r.sites, s)] }

// warmUp starts the replay as if its first demand had held for a long time: the autoscalers have settled, and
// the running matches end evenly over one match's length.
func (r *replay) warmUp() {
	for grew := true; grew; {
		grew = false
		for _, s := range r.states {
			for _, p := range s.live {
				if desired := p.desired(); desired > p.replicas {
					p.replicas, p.ready, grew = desired, desired-p.allocated, true
				}
			}
		}
		for _, s := range r.states {
			grew = r.place(s, s.demand.demandAt(r.start)-s.playing, false) > 0 || grew
		}
	}
	for _, s := range r.states {
		var spread queue[matches]
		before := 0
		for _, m := range s.running.all() {
			for m.count > 0 {
				// The match's length is cut into one share for each match, and each ends in the middle of its share.
				part := m
				part.endsAt = agones.DivideUp((2*before+1)*s.matchSteps, 2*s.playing)
				endedByThen := (2*s.playing*part.endsAt + s.matchSteps) / (2 * s.matchSteps)
				part.count = min(m.count, endedByThen-before)
				spread.push(part)
				m.count, before = m.count-part.count, before+part.count
			}
		}
		s.running = spread
	}
}
