package diff

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// rollEmpties reports whether the first step of a rolling update can remove all of a Fleet's Ready servers.
// A canary does not count, because the matchmaker falls back on the stable fleet.
func (t *Target) rollEmpties(o *manifest.Object) bool {
	if o.Role == manifest.RoleCanary {
		return false
	}
	// What does not decode is left at zero, and validate reports it.
	var fleet agones.Fleet
	tree.Decode(o.Node, &fleet)
	var policy *agones.Policy
	if autoscaler := t.index().autoscalers[o.Name]; autoscaler != nil {
		policy = &agones.Policy{}
		tree.Decode(autoscaler.Node.Get("spec", "policy"), policy)
	}
	_, emptied := fleet.EmptiedPool(policy, true)
	return emptied
}
