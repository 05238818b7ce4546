package ship

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/status"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	// Shipped means that every region that is not held runs the revision, and that each wave passed its soak.
	Shipped Outcome = "shipped"
	// NothingNew means that those regions had the revision already.
	NothingNew Outcome = "nothing-new"
	// Refused means that a promotion had errors. They are in the findings.
	Refused Outcome = "refused"
	// Failed means that the revision failed for certain. Each region's State says how far its rollback has come.
	Failed Outcome = "failed"
	// Stopped means that ship could not tell, or could not push. Running it again carries on.
	Stopped Outcome = "stopped"
)

// State is how far one region has come.
type State string

// The states of a region.
const (
	Skipped       State = "skipped"
	Waiting       State = "not started"
	Arriving      State = "arriving"
	Soaking       State = "soaking"
	Passed        State = "passed"
	NotRolledBack State = "not rolled back"
	RollingBack   State = "rolling back"
	RolledBack    State = "rolled back"
)

// Result is a release so far. Its Outcome is empty until the end.
type Result struct {
	Outcome  Outcome `json:"outcome"`
	Revision string  `json:"revision,omitempty"`
	// Reason is one sentence on why the run did not ship.
	Reason string `json:"reason,omitempty"`
	// Owed is what a person must do before the release can arrive.
	Owed string `json:"owed,omitempty"`
	// Regions are in the order of their waves.
	Regions []*Region `json:"regions"`
	// Cause is the look at the clusters that ended the release.
	Cause    *status.Report `json:"cause,omitempty"`
	Findings diag.Findings  `json:"findings"`
}

// Region is one region's part in a release.
type Region struct {
	Name  string `json:"name"`
	Wave  int    `json:"wave"`
	State State  `json:"state"`
	// Revision is the one that git gives the region now.
	Revision string `json:"revision,omitempty"`
	// Why says why the region is skipped, or was not rolled back.
	Why string `json:"why,omitempty"`
	// Look is the region's part of the last look at its clusters.
	Look *status.Report `json:"look,omitempty"`
}

func (r *Result) in(keep func(*Region) bool) (regions []*Region) {
	for _, region := range r.Regions {
		if region.State != Skipped && keep(region) {
			regions = append(regions, region)
		}
	}
	return regions
}

func names(regions []*Region) (all []string) {
	for _, region := range regions {
		all = append(all, region.Name)
	}
	return all
}

func setState(regions []*Region, state State) {
	for _, region := range regions {
		region.State = state
	}
}
