package status

import "slices"

// State is how a live fleet or service compares with out/.
type State string

// The states.
const (
	// Current means that it is as out/ says. Matches on older builds may still be running.
	Current State = "current"
	// Rolling means that it has the right definition, and its servers or pods are not there yet.
	Rolling State = "rolling"
	// Behind means that the cluster has another definition than out/.
	Behind State = "behind"
	// Missing means that the cluster does not have it.
	Missing State = "missing"
	// Orphan means that one of the project's Applications deployed it, and out/ no longer has it.
	Orphan State = "orphan"
	// Unreachable means that its cluster could not be read.
	Unreachable State = "unreachable"
)

// Report is one look at every cluster that was asked for.
type Report struct {
	Fleets   []Workload `json:"fleets"`
	Services []Workload `json:"services"`
	// Syncs lists only the Applications that are not at rest.
	Syncs []Sync `json:"syncs"`
	// Unreadable lists the clusters that gave no answer.
	Unreadable []Unreadable `json:"unreadable"`
	// Clusters counts the clusters that were asked.
	Clusters int `json:"clusters"`
}

// Place is one cluster of one region.
type Place struct {
	Region  string `json:"region"`
	Cluster string `json:"cluster"`
}

func (p Place) String() string { return p.Region + "/" + p.Cluster }

// Workload is one fleet or service on one cluster.
type Workload struct {
	Place
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	State State  `json:"state"`
	// Image is the build that out/ wants. An orphan has none.
	Image string `json:"image,omitempty"`
	// Ready and Allocated add up every build. A service has only Ready pods.
	Ready     int `json:"ready"`
	Allocated int `json:"allocated"`
	// Builds lists a fleet's servers by template, the wanted one first. A service has one.
	Builds []Build `json:"builds,omitempty"`
	// AtCeiling is true when the autoscaler may add no more.
	AtCeiling bool `json:"atCeiling"`
	// Failed is true when the release will not arrive by waiting.
	Failed bool `json:"failed"`
	Advice
}

// Advice explains a state, and says what to run about it.
type Advice struct {
	Reason  string   `json:"reason,omitempty"`
	Details []string `json:"details,omitempty"`
	Command string   `json:"command,omitempty"`
}

// Build counts the servers of one template.
type Build struct {
	Image     string `json:"image"`
	Wanted    bool   `json:"wanted"`
	Ready     int    `json:"ready"`
	Allocated int    `json:"allocated"`
}

// Sync is an Application that is syncing, or that should be.
type Sync struct {
	Place
	Application string `json:"application"`
	// State is "running", "stuck", "failed", "out-of-sync" or "missing".
	State string `json:"state"`
	// Failed is true when it was the commit that is checked out that failed.
	Failed bool `json:"failed"`
	Advice
}

// Unreadable is a cluster that could not be read. Argo CD's own has no Place.
type Unreadable struct {
	Place
	Error string `json:"error"`
	// lasting is true when asking again will not help.
	lasting bool
}

// Workloads lists the fleets and then the services.
func (r *Report) Workloads() []Workload { return slices.Concat(r.Fleets, r.Services) }

// Differs reports whether anything that was read is not as out/ says.
func (r *Report) Differs() bool {
	return len(r.Syncs) > 0 || slices.ContainsFunc(r.Workloads(), func(w Workload) bool { return w.State != Current })
}

// Failed reports whether the release has failed somewhere.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Workloads(), func(w Workload) bool { return w.Failed }) ||
		slices.ContainsFunc(r.Syncs, func(s Sync) bool { return s.Failed })
}

// settled reports whether there is nothing more to wait for. No wait removes an orphan.
func (r *Report) settled() bool {
	if r.Failed() || slices.ContainsFunc(r.Unreadable, func(u Unreadable) bool { return u.lasting }) {
		return true
	}
	return len(r.Unreadable)+len(r.Syncs) == 0 &&
		!slices.ContainsFunc(r.Workloads(), func(w Workload) bool { return w.State != Current && w.State != Orphan })
}
