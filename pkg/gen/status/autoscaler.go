package status

import (
	"strings"

	"fleetgen/pkg/gen/internal/agones"
)

// autoscaler is a live FleetAutoscaler. Its Status is nil until Agones first runs it.
type autoscaler struct {
	agones.FleetAutoscaler
	Status *agones.FleetAutoscalerStatus `json:"status"`
}

// autoscalerDifference says how a Fleet's live autoscaler, which may be nil, differs from out/, or returns "".
func (s *snapshot) autoscalerDifference(want wantedFleet, a *autoscaler) string {
	switch {
	case want.autoscaler == nil && want.fleet.Spec.Replicas != nil && s.scaled[want.fleet.Name]:
		return "the Fleet still has an autoscaler"
	case want.autoscaler == nil:
		return ""
	case a == nil:
		return "the cluster has no FleetAutoscaler " + want.autoscaler.Name
	}
	path := difference(want.autoscaler.Spec, a.Spec, &a.ObjectMeta)
	if path == "" {
		return ""
	}
	return "the autoscaler differs at " + path
}

// problem says why the autoscaler, which may be nil, does not size its Fleet, or returns "".
func (a *autoscaler) problem(servers tally) string {
	switch {
	case a == nil:
	case a.Status == nil && len(servers.builds) == 0:
		return "the autoscaler has not run yet"
	case a.Status != nil && !a.Status.AbleToScale:
		return "the autoscaler is not able to scale"
	}
	return ""
}

// atCeiling reports whether the policy that now applies allows no more servers. A webhook has no known ceiling.
func (a *autoscaler) atCeiling(fleet *agones.Fleet) bool {
	sizing := a.applied(fleet)
	return sizing.Known() && int64(a.Status.DesiredReplicas) >= sizing.Ceiling()
}

// applied returns the entry of a chain that Agones last applied, which it records as Chain:ID:TYPE.
// Without that record it takes the last entry, which is the one that applies outside every schedule.
func (a *autoscaler) applied(fleet *agones.Fleet) (sizing agones.Sizing) {
	if a == nil || a.Status == nil {
		return sizing
	}
	for _, sizing = range fleet.Sizings(&a.Spec.Policy) {
		if strings.HasPrefix(a.Status.LastAppliedPolicy, "Chain:"+sizing.ID+":") {
			break
		}
	}
	return sizing
}
