package status

import "slices"

// State is how a live fleet or service compares with out/.
type State string

// The states.
const (
	// Current means that it is as out/ says. Matches on older builds may still be running.
	Current State = "current"
	// Degraded means that it is as out/ says, and has a Trouble.
	Degraded State = "degraded"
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

// The troubles of a fleet or service, which it may have in any state.
const (
	NoReadyServer = "no Ready server"
	CrashLoop     = "crash loop"
	MissingConfig = "missing config or secret"
)

// Verdict is what a wait makes of a release.
type Verdict string

// The verdicts. A report that has none is of a release that is still on its way, or cannot be seen.
const (
	// Soaking means that the release has arrived, and its servers are being watched.
	Soaking Verdict = "soaking"
	// Passed means that the release has arrived, and has lasted through the soak if there was one.
	Passed Verdict = "passed"
	// Failed means that the release has failed for certain.
	Failed Verdict = "failed"
	// Untried means that the release will not arrive, because its trial could not run the build.
	Untried Verdict = "untried"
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
	Clusters int     `json:"clusters"`
	Verdict  Verdict `json:"verdict,omitempty"`
	// SoakSeconds is how long the servers have been watched since the release arrived.
	SoakSeconds int `json:"soakSeconds,omitempty"`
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
	// Revision is the one that git gives the region. A region that follows the input has none.
	Revision string `json:"revision,omitempty"`
	// Trouble is what players feel now, whatever the state. Cause says why.
	Trouble string `json:"trouble,omitempty"`
	Cause   string `json:"cause,omitempty"`
	// Image is the build that out/ wants. An orphan has none.
	Image string `json:"image,omitempty"`
	// Ready and Allocated add up every build. A service has only Ready pods.
	Ready     int `json:"ready"`
	Allocated int `json:"allocated"`
	// Builds lists a fleet's servers by template, the wanted one first. A service has one.
	Builds []Build `json:"builds,omitempty"`
	// AtCeiling is true when the autoscaler may add no more.
	AtCeiling bool `json:"atCeiling"`
	// Failed is true when an attempt at the release has failed, or its soak has.
	Failed bool `json:"failed"`
	// untried is true when the failure is that of the trial's Job or of the cluster, and not of the build.
	untried bool
	// refilling is true when a fleet is rolling only because some of its servers are still starting.
	refilling bool
	// Soak is what a soak has seen of a fleet's servers.
	Soak *Soak `json:"soak,omitempty"`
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
	// unpruned is true when only prune: false keeps the Application out of sync, which no wait changes.
	unpruned bool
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
	return len(r.Syncs) > 0 ||
		slices.ContainsFunc(r.Workloads(), func(w Workload) bool { return w.State != Current || w.Failed })
}

// Arrived reports whether the workload is as out/ says. No wait removes an orphan, or frees a fleet's busy servers.
func (w Workload) Arrived() bool {
	return w.State == Current || w.State == Orphan || w.State == Degraded && w.Trouble == NoReadyServer
}

// arrived reports whether every cluster was read, and has the release.
func (r *Report) arrived() bool {
	return len(r.Unreadable) == 0 && !slices.ContainsFunc(r.Syncs, func(s Sync) bool { return !s.unpruned }) &&
		!slices.ContainsFunc(r.Workloads(), func(w Workload) bool { return !w.Arrived() })
}

// ByRegion splits the report. Argo CD's own cluster is under "".
func (r *Report) ByRegion() map[string]*Report {
	parts := map[string]*Report{}
	part := func(region string) *Report {
		if parts[region] == nil {
			parts[region] = &Report{Verdict: r.Verdict, SoakSeconds: r.SoakSeconds}
		}
		return parts[region]
	}
	for _, w := range r.Fleets {
		part(w.Region).Fleets = append(part(w.Region).Fleets, w)
	}
	for _, w := range r.Services {
		part(w.Region).Services = append(part(w.Region).Services, w)
	}
	for _, s := range r.Syncs {
		part(s.Region).Syncs = append(part(s.Region).Syncs, s)
	}
	for _, u := range r.Unreadable {
		part(u.Region).Unreadable = append(part(u.Region).Unreadable, u)
	}
	return parts
}
