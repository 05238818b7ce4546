package live

import "fmt"

// Roll counts a Fleet's servers on the way to a new template.
// render/argo/health/fleet.lua asks the same of a Fleet's status, which cannot tell one template from another.
type Roll struct {
	// Size is the Fleet's spec.replicas.
	Size int
	// Ready counts the servers of the new template, and OldReady those of every other.
	Ready, OldReady int
	// Busy counts the Allocated and Reserved servers of every template.
	Busy int
}

// Lacks says why the roll is not done, or returns "". Matches on old templates do not hold it up.
func (r Roll) Lacks() string {
	switch {
	case r.OldReady > 0:
		return fmt.Sprintf("an old build still has Ready servers: %d old, %d new", r.OldReady, r.Ready)
	case r.Busy >= r.Size:
		return ""
	// A busy fleet is always replacing a few servers, so a tenth may be starting.
	case r.Ready == 0 || (r.Ready+r.Busy)*10 < r.Size*9:
		return fmt.Sprintf("%d of %d servers are up", r.Ready+r.Busy, r.Size)
	}
	return ""
}
