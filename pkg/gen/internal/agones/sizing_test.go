package agones

import (
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

// sizingsOf sizes a Fleet whose servers have 4 rooms, and 10 seats of which 6 are taken from the start.
func sizingsOf(t *testing.T, text string) Sizings {
	t.Helper()
	var fleet Fleet
	fleet.Spec.Template.Spec.Counters = map[string]Counter{
		"rooms": {Capacity: new(int64(4))}, "seats": {Capacity: new(int64(10)), Count: 6},
	}
	var policy Policy
	if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), &policy); err != nil {
		t.Fatal(err)
	}
	return fleet.Sizings(&policy)
}

func buffer(fields string) string { return "type: Buffer, buffer: {" + fields + "}" }
func rooms(fields string) string  { return "type: Counter, counter: {key: rooms, " + fields + "}" }
func seats(fields string) string  { return "type: Counter, counter: {key: seats, " + fields + "}" }

func TestSizingInServers(t *testing.T) {
	for policy, want := range map[string][3]int64{ // the floor, the ceiling, and the buffer at the ceiling
		buffer("bufferSize: 3, maxReplicas: 9"):                      {3, 9, 3},
		buffer("bufferSize: 25%, minReplicas: 2, maxReplicas: 50"):   {2, 50, 13},
		rooms("bufferSize: 5, minCapacity: 9, maxCapacity: 83"):      {3, 20, 2},
		rooms("bufferSize: 5, minCapacity: 9, maxCapacity: 10"):      {3, 3, 2},
		seats("bufferSize: 10, minCapacity: 10, maxCapacity: 1000"):  {3, 100, 3},
		seats("bufferSize: 20%, minCapacity: 10, maxCapacity: 1300"): {1, 130, 50},
		"type: List, list: {key: rooms, bufferSize: 1}":              {},
		"type: Webhook": {},
	} {
		s := sizingsOf(t, policy)[0]
		if got := [3]int64{s.Floor(), s.Ceiling(), s.Spare(s.Ceiling())}; got != want {
			t.Errorf("%s: got %v, want %v", policy, got, want)
		}
		if !s.Known() {
			continue
		}
		var idle Load
		for range 3 {
			idle.Servers = max(idle.Servers, s.Desired(idle))
		}
		if idle.Servers != s.Floor() {
			t.Errorf("%s: an idle Fleet grows to %d, but its floor is %d", policy, idle.Servers, s.Floor())
		}
	}
}

func TestDesiredIsWhatAgonesAsksFor(t *testing.T) {
	const ten, quarter = "bufferSize: 10, ", "bufferSize: 25%, "
	for name, c := range map[string]struct {
		policy string
		now    Load
		want   int64
	}{
		"a buffer is added to the Allocated": {buffer(ten + "maxReplicas: 100"), Load{10, 7, 0}, 17},
		"a percentage is of the whole":       {buffer(quarter + "minReplicas: 1, maxReplicas: 100"), Load{10, 10, 0}, 14},
		"the minimum holds":                  {buffer(ten + "minReplicas: 30, maxReplicas: 100"), Load{7, 7, 0}, 30},
		"the maximum holds":                  {buffer(ten + "maxReplicas: 12"), Load{7, 7, 0}, 12},
		"a counter adds whole servers":       {rooms(ten + "maxCapacity: 100"), Load{3, 2, 7}, 5},
		"a counter stays under its maximum":  {rooms(ten + "maxCapacity: 18"), Load{3, 2, 7}, 4},
		"a counter first meets its minimum":  {rooms(ten + "minCapacity: 14, maxCapacity: 100"), Load{3, 3, 12}, 4},
		"a counter falls to its buffer":      {rooms(ten + "maxCapacity: 100"), Load{10, 2, 7}, 5},
		"a counter falls to its minimum":     {rooms(ten + "minCapacity: 30, maxCapacity: 100"), Load{10, 2, 7}, 8},
		"no Allocated server is removed":     {rooms(ten + "maxCapacity: 100"), Load{10, 9, 9}, 9},
		"a lower maximum removes the idle":   {rooms(ten + "maxCapacity: 12"), Load{6, 4, 16}, 4},
		"a percentage of nothing is one":     {rooms(quarter + "minCapacity: 4, maxCapacity: 100"), Load{5, 0, 0}, 1},
		"a percentage of a counter":          {rooms(quarter + "minCapacity: 4, maxCapacity: 100"), Load{6, 6, 24}, 8},
		"a starting count is not room":       {seats(ten + "maxCapacity: 1000"), Load{2, 2, 8}, 5},
	} {
		if got := sizingsOf(t, c.policy)[0].Desired(c.now); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestThePolicyInForce(t *testing.T) {
	all := sizingsOf(t, `type: Chain, chain: [
		{id: launch, type: Schedule, schedule: {
			between: {start: "2030-01-01T00:00:00Z", end: "2030-01-02T00:00:00Z"}, policy: {`+buffer("maxReplicas: 80")+`}}},
		{id: usual, `+buffer("maxReplicas: 10")+`}, {id: unreached, `+buffer("maxReplicas: 5")+`}]`)
	if len(all) != 2 || all[0].Path.String() != "chain[0].schedule.policy.buffer" {
		t.Errorf("got %+v", all)
	}
	for day, want := range map[int]string{1: "launch", 2: "usual"} {
		if s, _ := all.At(time.Date(2030, time.January, day, 12, 0, 0, 0, time.UTC)); s.ID != want {
			t.Errorf("on day %d, %q applies and not %q", day, s.ID, want)
		}
	}
	if _, found := all[:1].At(time.Time{}); found {
		t.Error("a schedule applies before its start")
	}
}
