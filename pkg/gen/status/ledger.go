package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/cluster/live"
)

const (
	// A soak fails when at least fewestFailures servers have failed, and their share is more than
	// oldShareTimes the old template's share, plus spareShare.
	fewestFailures = 3
	oldShareTimes  = 1.5
	spareShare     = 0.05
	// One or two failures of the old template are too few to set a standard, so they count out of at least smallSample.
	smallSample = 10
	// emptyFor is how long a fleet may have no Ready server, through no rise in demand, on top of one boot.
	emptyFor = time.Minute
	// firstBoot is the longest that a boot counts for. It applies until a new server has been up.
	firstBoot = 4 * time.Minute
	// nodeLossWithin is how far apart the servers of a lost node may fail.
	nodeLossWithin = 20 * time.Second
	// mostExamined is how many failed servers of a set have their pods read.
	mostExamined = 20
)

// Soak is what a watch has seen of one fleet's servers, on the wanted template and on all others.
type Soak struct {
	New Seen `json:"new"`
	Old Seen `json:"old"`
	// OnLostNode counts the failed servers that New leaves out, because they went together with their node.
	OnLostNode int `json:"onLostNode"`

	// starvedSince is when the fleet was left with no Ready server, unless demand or a lost node explains that.
	starvedSince time.Time
	// boot is the longest time that a new server has taken to be up.
	boot    time.Duration
	details []string
	failed  bool
}

// Seen counts servers and their matches. A match is lost when its server fails.
type Seen struct {
	Servers     int `json:"servers"`
	Failed      int `json:"failed"`
	Matches     int `json:"matches"`
	LostMatches int `json:"lostMatches"`
}

// Add adds up two counts.
func (s Seen) Add(o Seen) Seen {
	return Seen{s.Servers + o.Servers, s.Failed + o.Failed, s.Matches + o.Matches, s.LostMatches + o.LostMatches}
}

// ledger adds up the changes to one cluster's servers. It reads no cluster and no clock.
type ledger struct {
	// All three are by name.
	servers map[string]*entry
	sets    map[string]*setRecord
	pools   map[string]*pool
}

func newLedger() ledger {
	return ledger{map[string]*entry{}, map[string]*setRecord{}, map[string]*pool{}}
}

// entry is a server that exists.
type entry struct {
	pool           *pool
	state, node    string
	born           time.Time
	booted, failed bool
}

type setRecord struct {
	// template is a digest. It is empty until a look has listed the set.
	fleet, template  string
	servers, matches int
	failures         []*failure
	// boots holds how long each server took to be up. For a server that was up when the watch began, that is zero.
	boots []time.Duration
}

type failure struct {
	node     string
	born, at time.Time
	inMatch  bool
	// crashed is true if the pod showed that one of its own programs had ended.
	crashed bool
	details []string
}

// pool follows a fleet's Ready and busy servers, whatever their template.
type pool struct {
	ready, busy int
	// usualBusy is the demand when the fleet first had a Ready server.
	hadReady  bool
	usualBusy int
	// emptySince is zero while the fleet has a Ready server, or more demand than usual.
	emptySince time.Time
}

func (p *pool) count(state string, n int) {
	switch state {
	case live.Ready:
		p.ready += n
	case live.Allocated, live.Reserved:
		p.busy += n
	}
}

func (p *pool) settle(now time.Time) {
	if p.ready > 0 && !p.hadReady {
		p.hadReady, p.usualBusy = true, p.busy
	}
	if p.ready > 0 || p.busy > p.usualBusy {
		p.emptySince = time.Time{}
	} else if p.hadReady {
		p.emptySince = cmp.Or(p.emptySince, now)
	}
}

func (l *ledger) set(name, fleet string) *setRecord {
	if l.sets[name] == nil {
		l.sets[name] = &setRecord{fleet: fleet}
	}
	return l.sets[name]
}

// list takes the whole collection, in place of the changes that led to it.
func (l *ledger) list(all []live.Server, now time.Time) {
	listed := map[string]bool{}
	for _, server := range all {
		listed[server.Metadata.Name] = true
		l.record(server, now)
	}
	for name := range l.servers {
		if !listed[name] {
			l.forget(name)
		}
	}
	for _, p := range l.pools {
		p.settle(now)
	}
}

// note takes one change. It returns the server's failure, if this change is one.
func (l *ledger) note(server live.Server, deleted bool, now time.Time) *failure {
	f := l.record(server, now)
	p := l.servers[server.Metadata.Name].pool
	if deleted {
		l.forget(server.Metadata.Name)
	}
	p.settle(now)
	return f
}

func (l *ledger) forget(name string) {
	l.servers[name].pool.count(l.servers[name].state, -1)
	delete(l.servers, name)
}

func (l *ledger) record(server live.Server, now time.Time) (f *failure) {
	set, e, state := l.set(server.Set(), server.Fleet()), l.servers[server.Metadata.Name], server.State()
	if e == nil {
		e = &entry{pool: cmp.Or(l.pools[server.Fleet()], &pool{}), born: now}
		l.servers[server.Metadata.Name], l.pools[server.Fleet()] = e, e.pool
		set.servers++
	}
	e.node = cmp.Or(server.Status.NodeName, e.node)
	if !e.booted && (state == live.Ready || state == live.Allocated) {
		e.booted, set.boots = true, append(set.boots, now.Sub(e.born))
	}
	switch {
	case state == live.Allocated && e.state != live.Allocated:
		set.matches++
	case (state == live.Unhealthy || state == live.Error) && !e.failed:
		f = &failure{node: e.node, born: e.born, at: now, inMatch: e.state == live.Allocated}
		e.failed, set.failures = true, append(set.failures, f)
	}
	e.pool.count(e.state, -1)
	e.pool.count(state, 1)
	e.state = state
	return f
}

// sum adds up one fleet, whose wanted template has that digest, and which should have size servers.
func (l *ledger) sum(fleet, digest string, size int, now time.Time) *Soak {
	var sets []*setRecord
	var failures []*failure
	for _, set := range l.sets {
		if set.fleet == fleet && set.template != "" {
			sets, failures = append(sets, set), append(failures, set.failures...)
		}
	}
	s, lost := &Soak{boot: firstBoot}, l.lostNode(failures, now)
	for _, set := range sets {
		// A lost node counts against neither revision. Against the old one, it would excuse a bad build.
		counted := slices.DeleteFunc(slices.Clone(set.failures), func(f *failure) bool { return slices.Contains(lost, f) })
		if set.template != digest {
			s.Old = s.Old.Add(set.seen(counted))
			continue
		}
		s.New, s.OnLostNode = s.New.Add(set.seen(counted)), s.OnLostNode+len(set.failures)-len(counted)
		if len(set.boots) > 0 {
			s.boot = min(slices.Max(set.boots), firstBoot)
		}
		for _, f := range counted {
			if len(f.details) > len(s.details) {
				s.details = f.details
			}
		}
	}
	p := cmp.Or(l.pools[fleet], &pool{})
	switch {
	case p.emptySince.IsZero():
	case p.busy >= size: // The Fleet asks for no Ready server, so the time until now does not count.
		p.emptySince = now
	case s.New.Servers > 0 &&
		!slices.ContainsFunc(lost, func(f *failure) bool { return p.emptySince.Sub(f.at).Abs() < nodeLossWithin }):
		s.starvedSince = p.emptySince
	}
	return s
}

// seen counts the set's servers and matches, with some of its failures.
func (set *setRecord) seen(failures []*failure) Seen {
	seen := Seen{Servers: set.servers, Matches: set.matches, Failed: len(failures)}
	for _, f := range failures {
		if f.inMatch {
			seen.LostMatches++
		}
	}
	return seen
}

// lostNode returns the largest group of failures that the loss of one node explains. A lost node ends all its servers
// at about the same time. The group has no server whose own program ended, and none that started after the loss.
func (l *ledger) lostNode(failures []*failure, now time.Time) (most []*failure) {
	byNode := map[string][]*failure{}
	for _, f := range failures {
		if f.node != "" && !f.crashed {
			byNode[f.node] = append(byNode[f.node], f)
		}
	}
	if len(byNode) == 0 {
		return nil
	}
	oldestSurvivor := map[string]time.Time{}
	for _, e := range l.servers {
		up := e.state == live.Ready || e.state == live.Allocated
		if up && e.born.Before(cmp.Or(oldestSurvivor[e.node], now)) {
			oldestSurvivor[e.node] = e.born
		}
	}
	for node, onNode := range byNode {
		for _, first := range onNode {
			if now.Sub(first.at) > nodeLossWithin && cmp.Or(oldestSurvivor[node], now).Before(first.at) {
				continue
			}
			together := slices.DeleteFunc(slices.Clone(onNode), func(f *failure) bool {
				return f.born.After(first.at) || f.at.Before(first.at) || f.at.Sub(first.at) > nodeLossWithin
			})
			if len(together) > len(most) {
				most = together
			}
		}
	}
	return most
}

// judgeSoaks fails the fleets whose soak has failed, on one cluster or, for small fleets, over all clusters together.
func judgeSoaks(fleets []Workload, now time.Time) {
	totals := map[string]Soak{}
	for _, w := range fleets {
		if total := totals[w.Name]; w.Soak != nil {
			totals[w.Name] = Soak{New: total.New.Add(w.Soak.New), Old: total.Old.Add(w.Soak.Old)}
		}
	}
	for i := range fleets {
		w := &fleets[i]
		if w.Soak == nil {
			continue
		}
		cause := w.Soak.verdict(now)
		if overAll := totals[w.Name].verdict(now); cause == "" && overAll != "" && w.Soak.New.Failed > 0 {
			cause = "over all clusters, " + overAll
		}
		if cause != "" {
			w.Failed, w.Soak.failed, w.Reason = true, true, "the soak of "+w.Image+" failed: "+cause
			w.Details = slices.Concat(w.Soak.details, w.Details)
		}
	}
}

// verdict says why the soak has failed, or returns "".
func (s Soak) verdict(now time.Time) string {
	switch n, o := s.New, s.Old; {
	case worse(n.LostMatches, n.Matches, o.LostMatches, o.Matches):
		return fmt.Sprintf("%d of %d matches lost their server, against %d of %d on the old revision",
			n.LostMatches, n.Matches, o.LostMatches, o.Matches)
	case worse(n.Failed, n.Servers, o.Failed, o.Servers):
		return fmt.Sprintf("%d of %d servers crashed, against %d of %d on the old revision",
			n.Failed, n.Servers, o.Failed, o.Servers)
	case !s.starvedSince.IsZero() && now.Sub(s.starvedSince) >= emptyFor+s.boot:
		return fmt.Sprintf("the fleet has had no Ready server for %s, and demand has not risen",
			now.Sub(s.starvedSince).Round(time.Second))
	}
	return ""
}

func worse(failed, of, oldFailed, oldOf int) bool {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	if oldFailed < fewestFailures {
		oldOf = max(oldOf, smallSample)
	}
	return failed >= fewestFailures && share(failed, of) > oldShareTimes*share(oldFailed, oldOf)+spareShare
}
