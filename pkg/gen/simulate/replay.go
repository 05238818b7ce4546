package simulate

import "slices"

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
	route []*siteState
	// nextPoint is the first point of the demand that is not in the past.
	nextPoint                int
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
		state := &siteState{site: s}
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
			p.reconcile(r.now + r.boot)
		}
	}
	r.now++
}

func (r *replay) seconds() int64 { return r.start + int64(r.now*r.step) }

// demandAt reads the demand from its curve. Times must not go backwards. Outside the curve, its nearest end holds.
func (s *siteState) demandAt(at int64) int {
	for s.nextPoint < len(s.points) && s.points[s.nextPoint].at < at {
		s.nextPoint++
	}
	if len(s.points) == 0 {
		return 0
	}
	before, after := &s.points[max(s.nextPoint-1, 0)], &s.points[min(s.nextPoint, len(s.points)-1)]
	value := before.value
	if after.value != value {
		value += (after.value - value) * float64(at-before.at) / float64(after.at-before.at)
	}
	return int(value + 0.5)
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
	s.wanted = s.demandAt(r.seconds())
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
			host.turn = (host.turn + 1) % len(host.live)
			p := host.live[host.turn]
			if here := min(divideUp(left, max(offers, 1)), p.room()); here > 0 {
				p.start(here, r.now+r.match, &s.running)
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

// reroute sends each site's demand to its own servers or, if it has none, along its failover.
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
				p.replicas = max(p.replicas, p.policy.size(p))
				p.reconcile(0)
				p.finishBoots(0)
			}
		}
		for _, s := range r.states {
			grew = r.place(s, s.demandAt(r.start)-s.playing, false) > 0 || grew
		}
	}
	for _, s := range r.states {
		var spread queue[matches]
		before := 0
		for _, m := range s.running.all() {
			for m.count > 0 {
				// The match's length is cut into one share for each match, and each ends in the middle of its share.
				part := m
				part.endsAt = divideUp((2*before+1)*r.match, 2*s.playing)
				endedByThen := (2*s.playing*part.endsAt + r.match) / (2 * r.match)
				part.count = min(m.count, endedByThen-before)
				spread.push(part)
				m.count, before = m.count-part.count, before+part.count
			}
		}
		s.running = spread
	}
}
