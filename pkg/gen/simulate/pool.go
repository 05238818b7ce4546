package simulate

import "container/heap"

// pool is the servers of one Fleet during a replay. Servers are counted and not followed one by one,
// except for the Allocated servers of a counter or a list.
type pool struct {
	*poolSpec
	// slots is how many matches one server holds.
	slots int
	// syncSteps is the autoscaler's interval, and nextSync the step of its next run.
	syncSteps, nextSync int
	// policy is the one that applies now, and upcoming lists the changes that are still to come.
	policy   *policy
	upcoming []policyChange
	// replicas is the size that the autoscaler last asked for.
	replicas int

	starting, ready, allocated int
	boots                      queue[boot]
	// playing counts the matches on the Allocated servers.
	playing int
	// withRoom holds the Allocated servers that have a free slot. It may also hold some that have since emptied.
	withRoom  oldestFirst
	everTaken int
}

// boot is some servers that become Ready at the same step.
type boot struct{ readyAt, servers int }

// matches is some matches that end at the same step, in one pool.
type matches struct {
	endsAt, count int
	pool          *pool
	// server is nil where each match has a server to itself.
	server *server
}

func newPool(g *group, spec *poolSpec) *pool {
	return &pool{
		poolSpec: spec, slots: spec.capacity - spec.taken, syncSteps: g.stepsIn(spec.syncInterval),
		policy: spec.changes[0].policy, upcoming: spec.changes[1:],
	}
}

func (p *pool) total() int { return p.starting + p.ready + p.allocated }

// room is how many more matches could start now.
func (p *pool) room() int { return (p.ready+p.allocated)*p.slots - p.playing }

func (p *pool) finishBoots(now int) {
	for !p.boots.empty() && p.boots.front().readyAt <= now {
		p.starting -= p.boots.front().servers
		p.ready += p.boots.front().servers
		p.boots.dropFront()
	}
}

// start starts matches, for which there must be room. It fills Allocated servers before it takes a Ready one.
func (p *pool) start(count, endsAt int, running *queue[matches]) {
	p.playing += count
	if p.slots == 1 {
		p.ready, p.allocated = p.ready-count, p.allocated+count
		running.push(matches{endsAt, count, p, nil})
		return
	}
	for count > 0 {
		for len(p.withRoom) > 0 && p.withRoom[0].playing == 0 {
			heap.Pop(&p.withRoom)
		}
		if len(p.withRoom) == 0 {
			p.ready, p.allocated, p.everTaken = p.ready-1, p.allocated+1, p.everTaken+1
			heap.Push(&p.withRoom, &server{age: p.everTaken})
		}
		s := p.withRoom[0]
		here := min(count, p.slots-s.playing)
		s.playing, count = s.playing+here, count-here
		running.push(matches{endsAt, here, p, s})
		if s.playing == p.slots {
			heap.Pop(&p.withRoom)
		}
	}
}

// end ends matches. A server that has none left becomes Ready again if it is reused, and otherwise shuts down.
func (p *pool) end(m *matches, reuse bool) {
	p.playing -= m.count
	emptied := m.count
	if s := m.server; s != nil {
		wasFull := s.playing == p.slots
		s.playing -= m.count
		if s.playing > 0 {
			if wasFull {
				heap.Push(&p.withRoom, s)
			}
			return
		}
		emptied = 1
	}
	p.allocated -= emptied
	if reuse {
		p.ready += emptied
	}
}

// autoscale is one run of the autoscaler.
func (p *pool) autoscale(now int) {
	p.nextSync = now + p.syncSteps
	if len(p.upcoming) > 0 && p.upcoming[0].step <= now {
		p.policy, p.upcoming = p.upcoming[0].policy, p.upcoming[1:]
	}
	if p.policy != nil {
		p.replicas = p.policy.size(p)
	}
}

// reconcile does what the Fleet's controller does at once: it starts the servers that are missing, and removes
// idle servers that are too many. It never removes an Allocated one.
func (p *pool) reconcile(readyAt int) {
	missing := p.replicas - p.total()
	if missing > 0 {
		p.starting += missing
		p.boots.push(boot{readyAt, missing})
	}
	if missing >= 0 {
		return
	}
	excess := min(-missing, p.ready+p.starting)
	fromReady := max(excess-p.starting, 0)
	if p.oldestFirst {
		fromReady = min(excess, p.ready)
	}
	p.ready -= fromReady
	for excess -= fromReady; excess > 0; {
		newest := p.boots.back()
		removed := min(excess, newest.servers)
		newest.servers, p.starting, excess = newest.servers-removed, p.starting-removed, excess-removed
		if newest.servers == 0 {
			p.boots.dropBack()
		}
	}
}
