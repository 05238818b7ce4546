package simulate

import (
	"container/heap"

	"fleetgen/pkg/gen/internal/agones"
)

// mostStarting is how many servers of one set Agones lets start at once, by default.
const mostStarting = 5000

// pool is the servers of one Fleet during a replay. Servers are counted and not followed one by one,
// except for the Allocated servers of a counter or a list.
type pool struct {
	*poolSpec
	// slots is how many matches one server holds.
	slots int
	// syncSteps is the autoscaler's interval, and nextSync the step of its next run.
	syncSteps, nextSync, bootSteps int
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
	// readySteps sums up the Ready servers of every step.
	readySteps int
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
		bootSteps: g.stepsIn(spec.boot), policy: spec.changes[0].policy, upcoming: spec.changes[1:],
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
		p.replicas = p.desired()
	}
}

func (p *pool) desired() int {
	now := agones.Load{Servers: int64(p.total()), Allocated: int64(p.allocated), Used: int64(p.playing)}
	return int(p.policy.Desired(now))
}

// reconcile does what the Fleet's controller does at once: it starts the servers that are missing, and removes
// idle servers that are too many. It never removes an Allocated one.
func (p *pool) reconcile(now int) {
	missing := p.replicas - p.total()
	if added := min(missing, mostStarting-p.starting); added > 0 {
		p.starting += added
		p.boots.push(boot{now + p.bootSteps, added})
	}
	if missing >= 0 {
		return
	}
	excess := min(-missing, p.ready+p.starting)
	fromReady := max(excess-p.starting, 0)
	if p.Spec.Scheduling == "Distributed" { // Agones then removes the oldest, and not those that are starting.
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

// queue is a list that grows at its back, and is mostly taken from its front.
// A plain slice would allocate again and again, which makes the tuner twice as slow.
type queue[T any] struct {
	items []T
	first int
}

func (q *queue[T]) all() []T    { return q.items[q.first:] }
func (q *queue[T]) empty() bool { return q.first == len(q.items) }
func (q *queue[T]) front() *T   { return &q.items[q.first] }
func (q *queue[T]) back() *T    { return &q.items[len(q.items)-1] }
func (q *queue[T]) dropFront()  { q.first++ }
func (q *queue[T]) dropBack()   { q.items = q.items[:len(q.items)-1] }

func (q *queue[T]) push(item T) {
	// Once half of a full slice has been taken, its room is used again.
	if len(q.items) == cap(q.items) && q.first > len(q.items)/2 {
		q.items, q.first = q.items[:copy(q.items, q.all())], 0
	}
	q.items = append(q.items, item)
}

// server is an Allocated server that holds several matches.
type server struct {
	// age counts the servers that were allocated before this one.
	age, playing int
}

// oldestFirst is a heap of servers.
type oldestFirst []*server

func (h oldestFirst) Len() int           { return len(h) }
func (h oldestFirst) Less(i, j int) bool { return h[i].age < h[j].age }
func (h oldestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *oldestFirst) Push(item any)     { *h = append(*h, item.(*server)) }

func (h *oldestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
