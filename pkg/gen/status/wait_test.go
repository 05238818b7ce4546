package status

import (
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

// look makes the report that a letter stands for.
func look(letter rune) *Report {
	w := Workload{Kind: "Fleet", Name: "game", State: Behind}
	r := &Report{}
	switch letter {
	case 'c':
		w.State = Current
	case 'f':
		w.Failed = true
	case 't':
		w.Failed, r.Syncs = true, []Sync{{State: "running"}}
	case 'g':
		w.Failed, r.Syncs = true, []Sync{{State: "failed", Failed: true}}
	case 'j':
		w.Failed, w.untried, r.Syncs = true, true, []Sync{{State: "failed", Failed: true}}
	case 'u':
		w.State, r.Unreadable = Unreachable, []Unreadable{{}}
	case 's':
		w.State, w.Failed, w.Soak = Current, true, &Soak{failed: true}
	case 'e':
		w.State, w.Soak = Rolling, &Soak{starvedSince: time.Unix(1, 0)}
	}
	r.Fleets = []Workload{w}
	return r
}

// Looks are 30 seconds apart, in a wait of four minutes and a soak of one. Each story ends with its last look.
// The letters: behind, current, failed, trying again, given up, Job failed, unreachable, soak failed, empty.
func TestWhenAWaitEnds(t *testing.T) {
	for looks, want := range map[string]Verdict{
		"bccc":      Passed,
		"bfbccc":    Passed, // the second attempt worked
		"ttttccc":   Passed,
		"bffff":     Failed, // nothing tried again
		"bj":        Untried,
		"fbfbfbf":   Failed,
		"ttg":       Failed,
		"ttttttttt": Failed,
		"bcs":       Failed,
		"bbbbbbbbb": "",
		"bbbbbbbbf": "",
		"uuuuuuuuu": "",
		"ccuc":      Passed,
		"cceec":     Passed,
		"ccuuuuu":   Soaking,
	} {
		start := time.Unix(1e9, 0)
		w := newWait(Options{Wait: 4 * time.Minute, Soak: time.Minute}, start)
		for i, letter := range looks {
			r, last := look(letter), i == len(looks)-1
			if over := w.over(r, start.Add(time.Duration(i)*30*time.Second)); over != last || last && r.Verdict != want {
				t.Errorf("%s: look %d gave %q, and over is %t", looks, i, r.Verdict, over)
			}
		}
	}
}

func TestBusyFleetsNeedNotAllBeFullInOneLook(t *testing.T) {
	now := time.Unix(1e9, 0)
	w := newWait(Options{Wait: time.Hour}, now)
	for i, wantOver := range []bool{false, true} {
		r := &Report{Fleets: []Workload{{Name: "a", State: Current}, {Name: "b", State: Current}}}
		r.Fleets[i].State, r.Fleets[i].refilling = Rolling, true
		if over := w.over(r, now); over != wantOver || r.Differs() == wantOver {
			t.Errorf("look %d: over is %t, with %+v", i, over, r.Fleets)
		}
	}
}

func TestObjectsThatMayNotBePrunedHoldUpNoRelease(t *testing.T) {
	for change, want := range map[string]bool{
		`{}`: true, `spec: {syncPolicy: {automated: {prune: true}}}`: false, `status: {sync: {status: Unknown}}`: false,
		`status: {resources: [{status: OutOfSync, requiresPruning: false}]}`: false,
	} {
		app := &application{}
		for _, text := range []string{`{spec: {syncPolicy: {automated: {}}},
			status: {sync: {status: OutOfSync}, resources: [{status: OutOfSync, requiresPruning: true}]}}`, change} {
			if err := yaml.Unmarshal([]byte(text), app); err != nil {
				t.Fatal(err)
			}
		}
		r := Report{Syncs: []Sync{judgeSync("g-eu", app, "", time.Time{})}}
		if r.arrived() != want || !r.Differs() {
			t.Errorf("%s: got %+v", change, r.Syncs)
		}
	}
}
