package hook

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
)

func sized(size int32, current, old build) rollout {
	r := rollout{fleet: &agones.Fleet{Spec: agones.FleetSpec{Replicas: &size}}, current: current, old: old}
	r.fleet.Name = "ranked"
	r.current.sets, r.old.sets = map[string]bool{"ranked-new": true}, map[string]bool{"ranked-old": true}
	return r
}

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		rollout
		passed, settled bool
		says            string
	}{
		"no Fleet":       {rollout{}, false, false, "does not exist"},
		"replicas unset": {rollout{fleet: &agones.Fleet{}}, true, true, "size 0"},
		"draining":       {sized(0, build{existing: 2, busy: 2}, build{}), true, true, "size 0"},
		"just applied": {
			rollout{fleet: sized(4, build{}, build{}).fleet, old: build{ready: 4}},
			false, false, "no GameServerSet",
		},
		"rolled": {
			sized(5, build{wanted: 4, existing: 4, ready: 4}, build{existing: 1, busy: 1}),
			true, true, "4 Ready",
		},
		"busy and rolled": {
			sized(100, build{wanted: 100, existing: 100, ready: 5, busy: 90}, build{}),
			true, true, "5 Ready",
		},
		"still rolling": {
			sized(8, build{wanted: 2, existing: 2, ready: 2}, build{ready: 6}),
			true, false, "6 old servers Ready",
		},
		"mostly not up": {
			sized(8, build{wanted: 8, existing: 8, ready: 1}, build{}),
			true, false, "7 new servers not up",
		},
		"never Ready":       {sized(8, build{wanted: 4, existing: 4}, build{ready: 6}), false, false, "0 Ready"},
		"buffer used up":    {sized(8, build{wanted: 3, existing: 3}, build{busy: 5}), false, false, "0 Ready"},
		"crashing":          {sized(4, build{wanted: 4}, build{}), false, false, "0 Ready"},
		"crashing and full": {sized(4, build{wanted: 1}, build{busy: 4}), false, false, "0 Ready"},
		"old all Allocated": {sized(4, build{}, build{busy: 4}), true, true, "has not run yet"},
		"new all Allocated": {
			sized(4, build{wanted: 4, existing: 4, busy: 4}, build{}),
			true, true, "4 servers of the new build in use",
		},
		"shrunk below usage": {
			sized(2, build{wanted: 2, existing: 4, busy: 4}, build{}),
			true, true, "every server is Allocated",
		},
	} {
		outcome, settled := c.judge(VerifyOptions{MinReady: 1})
		if outcome.Passed != c.passed || settled != c.settled || !strings.Contains(fmt.Sprint(outcome), c.says) {
			t.Errorf("%s: %+v, settled %t", name, outcome, settled)
		}
	}
}

func serverOf(t *testing.T, set, state string, capacity int64) (s live.Server) {
	t.Helper()
	if err := json.Unmarshal(fmt.Appendf(nil, `{"metadata": {"name": "%[1]s-abcde", "labels": {%[2]q: %[1]q}},
		"status": {"state": %[3]q, "counters": {"rooms": {"count": 1, "capacity": %[4]d}},
		"lists": {"players": {"values": ["a", "b"], "capacity": %[4]d}}}}`,
		set, live.SetLabel, state, capacity), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFloors(t *testing.T) {
	r := sized(3, build{wanted: 2, existing: 2, ready: 1, busy: 1}, build{busy: 1})
	r.servers = []live.Server{
		serverOf(t, "ranked-new", live.Ready, 4), serverOf(t, "ranked-new", live.Allocated, 4),
		serverOf(t, "ranked-new", "Scheduled", 4), serverOf(t, "ranked-old", live.Allocated, 4),
	}
	for _, c := range []struct {
		VerifyOptions
		passed bool
	}{
		{VerifyOptions{MinReady: 2}, false},
		{VerifyOptions{Counter: Floor{Key: "rooms", MinAvailable: 6, MinCount: 3}}, true},
		{VerifyOptions{Counter: Floor{Key: "rooms", MinAvailable: 7}}, false},
		{VerifyOptions{Counter: Floor{Key: "rooms", MinCount: 4}}, false},
		{VerifyOptions{Counter: Floor{Key: "unknown", MinAvailable: 1}}, false},
		{VerifyOptions{List: Floor{Key: "players", MinAvailable: 4, MinCount: 6}}, true},
		{VerifyOptions{List: Floor{Key: "players", MinAvailable: 5}}, false},
	} {
		if outcome, _ := r.judge(c.VerifyOptions); outcome.Passed != c.passed {
			t.Errorf("%+v: %+v", c.VerifyOptions, outcome)
		}
	}
	r.servers = slices.Repeat([]live.Server{serverOf(t, "ranked-new", live.Ready, math.MaxInt64)}, 2)
	if short := r.shortfall(VerifyOptions{Counter: Floor{Key: "rooms", MinAvailable: 1}}); short != "" {
		t.Errorf("unlimited counters: %s", short)
	}
}
