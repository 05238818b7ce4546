package status

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
)

// story plays changes into a ledger. The fleet has the sets old and new.
type story struct {
	ledger
	now  time.Time
	made int
}

// start makes n servers of a set on a node, and takes each through the states.
func (s *story) start(n int, set, node string, states ...string) (servers []live.Server) {
	s.set(set, "game").template = set
	for range n {
		var server live.Server
		s.made++
		server.Metadata.Name, server.Status.NodeName = fmt.Sprint(s.made), node
		server.Metadata.Labels = map[string]string{agones.FleetLabel: "game", live.SetLabel: set}
		servers = append(servers, server)
	}
	s.move(servers, states...)
	return servers
}

// move takes servers through the states, a second apart. Agones deletes a server that is Unhealthy or Shutdown.
func (s *story) move(servers []live.Server, states ...string) {
	for _, state := range states {
		s.now = s.now.Add(time.Second)
		for _, server := range servers {
			server.Status.State = state
			s.note(server, false, s.now)
			if state == live.Unhealthy || state == live.Shutdown {
				s.note(server, true, s.now)
			}
		}
	}
}

func TestTheSoaksVerdict(t *testing.T) {
	const ready, allocated, unhealthy = live.Ready, live.Allocated, live.Unhealthy
	for name, c := range map[string]struct {
		play func(*story)
		want string
	}{
		"matches that end well": {func(s *story) { s.start(50, "new", "a", allocated, live.Shutdown) }, ""},
		"too few to judge":      {func(s *story) { s.start(2, "new", "", allocated, unhealthy) }, ""},
		"too small a share": {func(s *story) {
			s.start(100, "new", "a", allocated)
			s.start(4, "new", "a", allocated, unhealthy)
		}, ""},
		"crashes under players, among many idle servers": {func(s *story) {
			s.start(200, "new", "a", ready)
			s.start(3, "new", "a", ready, allocated, unhealthy)
		}, "3 of 3 matches lost their server"},
		"crashes while idle, one after another on one node": {func(s *story) {
			for range 4 {
				s.start(1, "new", "a", ready, unhealthy)
			}
		}, "3 of 6 servers crashed"},
		"no worse than the old revision": {func(s *story) {
			for _, set := range []string{"old", "new"} {
				s.start(20, set, "", allocated)
				s.start(5, set, "", allocated, unhealthy)
			}
		}, ""},
		"the old revision's only match was lost": {func(s *story) {
			s.start(1, "old", "", allocated, unhealthy)
			s.start(3, "new", "", allocated, unhealthy)
		}, "3 of 3 matches lost their server, against 1 of 1"},
		"the old revision's crashes": {func(s *story) { s.start(9, "old", "", allocated, unhealthy) }, ""},
		"a lost node": {func(s *story) {
			s.start(30, "new", "a", allocated, unhealthy)
			s.start(30, "new", "a", ready) // the node is back
		}, ""},
		"a whole node whose games crashed": {func(s *story) {
			s.start(3, "new", "a", allocated, unhealthy)
			for _, f := range s.sets["new"].failures {
				f.crashed = true
			}
		}, "3 of 3 matches"},
		"a node that was lost under the old revision": {func(s *story) {
			s.start(5, "old", "a", allocated, unhealthy)
			s.start(4, "new", "", allocated, unhealthy)
		}, "4 of 4 matches lost their server, against 0 of 5"},
		"a server that is taken out of its Fleet": {func(s *story) {
			servers := s.start(1, "new", "a", ready)
			servers[0].Metadata.Labels = nil
			s.move(servers, ready)
		}, ""},
		"two nodes": {func(s *story) {
			s.start(5, "new", "a", allocated, unhealthy)
			s.start(4, "new", "b", allocated, unhealthy)
		}, "4 of 9 matches"},
	} {
		s := &story{ledger: newLedger(), now: time.Unix(1e9, 0)}
		s.start(2, "new", "spare", ready)
		c.play(s)
		end := s.now.Add(2 * time.Minute)
		got := s.sum("game", "new", 10, end).verdict(end)
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnEmptyFleetFailsUnlessDemandOrALostNodeEmptiedIt(t *testing.T) {
	for name, c := range map[string]struct {
		states []string
		after  time.Duration
		fails  bool
	}{
		"its servers left":     {[]string{live.Shutdown}, emptyFor, true},
		"only for a moment":    {[]string{live.Shutdown}, emptyFor / 2, false},
		"demand rose":          {[]string{live.Allocated}, emptyFor, false},
		"demand came and went": {[]string{live.Allocated, live.Shutdown}, emptyFor, true},
		"its node was lost":    {[]string{live.Unhealthy}, emptyFor, false},
	} {
		s := &story{ledger: newLedger(), now: time.Unix(1e9, 0)}
		s.start(2, "new", "b", "Scheduled")
		s.move(s.start(3, "new", "a", live.Ready), c.states...)
		end := s.now.Add(c.after)
		if got := s.sum("game", "new", 6, end).verdict(end); strings.Contains(got, "no Ready server") != c.fails {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestTheTimeInWhichAFleetWasFullDoesNotCount(t *testing.T) {
	for name, state := range map[string]string{"demand took its last server": live.Allocated, "it shrank": live.Shutdown} {
		s := &story{ledger: newLedger(), now: time.Unix(1e9, 0)}
		s.start(4, "new", "a", live.Allocated)
		last := s.start(1, "new", "a", live.Ready)
		s.move(last, state)
		s.now = s.now.Add(10 * time.Minute)
		s.sum("game", "new", s.pools["game"].busy, s.now)

		s.move(last, live.Shutdown)
		s.start(1, "new", "a", "Scheduled")
		if got := s.sum("game", "new", 5, s.now).verdict(s.now); got != "" {
			t.Errorf("%s: got %q while the next server starts", name, got)
		}
	}
}

func TestAnEmptyFleetIsGivenItsBootTime(t *testing.T) {
	const boot = 3 * time.Minute
	s := &story{ledger: newLedger(), now: time.Unix(1e9, 0)}
	servers := s.start(1, "new", "a", "Scheduled")
	s.now = s.now.Add(boot - time.Second)
	s.move(servers, live.Ready, live.Allocated, live.Shutdown)
	soak := s.sum("game", "new", 1, s.now)
	if soak.verdict(s.now.Add(boot)) != "" || soak.verdict(s.now.Add(boot+emptyFor)) == "" {
		t.Errorf("got %+v", soak)
	}
}

func TestTheFirstNewServerMayTakeLongerToBoot(t *testing.T) {
	s := &story{ledger: newLedger(), now: time.Unix(1e9, 0)}
	s.start(3, "old", "a", live.Ready, live.Shutdown)
	s.start(3, "new", "a", "Scheduled")
	soak := s.sum("game", "new", 3, s.now)
	if soak.verdict(s.now.Add(firstBoot)) != "" || soak.verdict(s.now.Add(firstBoot+emptyFor)) == "" {
		t.Errorf("got %+v", soak)
	}
}

func TestSmallFleetsAreJudgedTogether(t *testing.T) {
	var fleets []Workload
	for _, lost := range []int{2, 1, 0} {
		seen := Seen{Servers: 4, Failed: lost, Matches: 2, LostMatches: lost}
		fleets = append(fleets, Workload{Name: "game", Soak: &Soak{New: seen}})
	}
	judgeSoaks(fleets, time.Time{})
	if !strings.Contains(fleets[0].Reason, "over all clusters, 3 of 6 matches") || !fleets[1].Failed || fleets[2].Failed {
		t.Errorf("got %+v", fleets)
	}
}
