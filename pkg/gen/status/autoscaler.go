package status

import (
	"cmp"
	"strings"

	"fleetgen/pkg/gen/internal/api/agones"
)

// autoscalerDifference says how a Fleet's live autoscaler, which may be nil, differs from out/, or returns "".
func (s *snapshot) autoscalerDifference(want wantedFleet, autoscaler *agones.FleetAutoscaler) string {
	switch {
	case want.autoscaler == nil && want.fleet.Spec.Replicas != nil && s.scaled[want.fleet.Name]:
		return "the Fleet still has an autoscaler"
	case want.autoscaler == nil:
		return ""
	case autoscaler == nil:
		return "the cluster has no FleetAutoscaler " + want.autoscaler.Name
	}
	wanted, have := want.autoscaler.Spec, autoscaler.Spec
	path := firstDifference(wanted, have)
	// A value that was removed counts too. The one default that a cluster adds to a policy is a Wasm function.
	if removed := firstDifference(have.Policy, wanted.Policy); removed != "" && !strings.HasSuffix(removed, "function") {
		path = cmp.Or(path, "policy."+removed)
	}
	if path == "" {
		return ""
	}
	return "the autoscaler differs at " + path
}

// autoscalerProblem says why a live autoscaler, which may be nil, does not size its Fleet, or returns "".
func autoscalerProblem(autoscaler *agones.FleetAutoscaler) string {
	if autoscaler == nil || autoscaler.Status.AbleToScale {
		return ""
	}
	return "the autoscaler has not been able to size the Fleet"
}

// atCeiling reports whether the policy that now applies allows no more servers. A webhook has no known ceiling.
func atCeiling(fleet *agones.Fleet, autoscaler *agones.FleetAutoscaler) bool {
	if autoscaler == nil {
		return false
	}
	server, desired := fleet.Spec.Template.Spec, int64(autoscaler.Status.DesiredReplicas)
	switch policy := appliedPolicy(autoscaler); {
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
func appliedPolicy(autoscaler *agones.FleetAutoscaler) agones.Policy {
	policy := autoscaler.Spec.Policy
	for _, entry := range policy.Chain {
		if autoscaler.Status.LastAppliedPolicy == "Chain:"+entry.ID+":"+entry.Type {
			policy = entry.Policy
		}
	}
	leaves := policy.Leaves()
	if len(leaves) == 0 {
		return agones.Policy{}
	}
	return leaves[len(leaves)-1]
}
