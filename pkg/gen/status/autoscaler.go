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
	// The one default that a cluster adds to a policy is the name of a Wasm function.
	path := firstDifference(want.autoscaler.Spec, a.Spec, func(path string) bool {
		return strings.HasPrefix(path, "policy.") && !strings.HasSuffix(path, "function")
	})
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
	if a == nil || a.Status == nil {
		return false
	}
	server, desired := fleet.Spec.Template.Spec, int64(a.Status.DesiredReplicas)
	switch policy := a.appliedPolicy(); {
	case policy.Buffer != nil:
		return desired >= int64(policy.Buffer.MaxReplicas)
	case policy.Counter != nil:
		return (desired+1)*agones.Capacity(server.Counters[policy.Counter.Key].Capacity) > policy.Counter.MaxCapacity
	case policy.List != nil:
		return (desired+1)*agones.Capacity(server.Lists[policy.List.Key].Capacity) > policy.List.MaxCapacity
	}
	return false
}

// appliedPolicy follows a chain to the entry that Agones last applied, which it records as Chain:ID:TYPE.
// Without that record it takes the last entry, which is the one that applies outside every schedule.
func (a *autoscaler) appliedPolicy() agones.Policy {
	policy := a.Spec.Policy
	for _, entry := range policy.Chain {
		if a.Status.LastAppliedPolicy == "Chain:"+entry.ID+":"+entry.Type {
			policy = entry.Policy
		}
	}
	leaves := policy.Leaves()
	if len(leaves) == 0 {
		return agones.Policy{}
	}
	return leaves[len(leaves)-1]
}
