//go:build (controllers || containers) && linux

package controllertest

import (
	"slices"
	"time"
)

// Record is what has happened to a fleet's servers since some moment. It sees every change, however brief.
type Record struct {
	fleet Fleet
	// start is how many changes the region's servers had had by then.
	start int
}

// Record starts a record of the fleet.
func (f Fleet) Record() Record {
	return Record{f, len(f.Region.s.cluster.servers.Changes(f.Region.Namespace))}
}

// LowestReady returns the fewest Ready servers that the fleet has had.
func (r Record) LowestReady() int {
	ready := map[string]bool{}
	lowest := 0
	for i, change := range r.fleet.Region.s.cluster.servers.Changes(r.fleet.Region.Namespace) {
		delete(ready, change.Name)
		if r.fleet.owns(change.Object) && isReady(change.Object) && !change.Deleted {
			ready[change.Name] = true
		}
		if i < r.start || len(ready) < lowest {
			lowest = len(ready)
		}
	}
	return lowest
}

// Started returns the image tag of each server that the fleet has started.
func (r Record) Started() []string {
	known := map[string]bool{}
	var builds []string
	for i, change := range r.fleet.Region.s.cluster.servers.Changes(r.fleet.Region.Namespace) {
		if i >= r.start && !known[change.Name] && r.fleet.owns(change.Object) {
			builds = append(builds, BuildOf(change.Object.Spec))
		}
		known[change.Name] = true
	}
	return builds
}

// MeanBoot returns how long the servers that the fleet has started took, on average, from creation to Ready.
func (r Record) MeanBoot() time.Duration {
	known := map[string]bool{}
	starting := map[string]time.Time{}
	var total, count time.Duration
	for i, change := range r.fleet.Region.s.cluster.servers.Changes(r.fleet.Region.Namespace) {
		if i >= r.start && !known[change.Name] && r.fleet.owns(change.Object) {
			starting[change.Name] = change.Seen
		}
		known[change.Name] = true
		if created, found := starting[change.Name]; found && isReady(change.Object) {
			total, count = total+change.Seen.Sub(created), count+1
			delete(starting, change.Name)
		}
	}
	return total / max(count, 1)
}

// MustKeepReady fails the test if the fleet has had fewer Ready servers than that.
func (r Record) MustKeepReady(floor int) {
	t := r.fleet.Region.s.t
	t.Helper()
	if lowest := r.LowestReady(); lowest < floor {
		t.Errorf("%s fell to %d Ready servers; want at least %d", r.fleet.Name, lowest, floor)
	}
}

// MustNotStart fails the test if the fleet has started a server with that image tag.
func (r Record) MustNotStart(build string) {
	t := r.fleet.Region.s.t
	t.Helper()
	if slices.Contains(r.Started(), build) {
		t.Errorf("%s started a server of build %s", r.fleet.Name, build)
	}
}
