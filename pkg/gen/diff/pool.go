package diff

import (
	"strings"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// sizedFleet is a Fleet and its autoscaler. Either may be nil.
type sizedFleet struct{ fleet, autoscaler *manifest.Object }

// rollEmpties reports whether the first step of a rolling update can remove all of a Fleet's Ready servers.
// A canary does not count, because the matchmaker falls back on the stable fleet.
func (t *Target) rollEmpties(o *manifest.Object) bool {
	if t.fleets == nil {
		t.fleets = sizedFleets(t.Objects)
	}
	if stable, isCanary := strings.CutSuffix(o.Name, manifest.CanarySuffix); isCanary && t.fleets[stable].fleet != nil {
		return false
	}
	// What does not decode is left at zero, and validate reports it.
	var fleet agones.Fleet
	tree.Decode(o.Node, &fleet)
	var policy *agones.Policy
	if autoscaler := t.fleets[o.Name].autoscaler; autoscaler != nil {
		policy = &agones.Policy{}
		tree.Decode(autoscaler.Node.Get("spec", "policy"), policy)
	}
	_, emptied := fleet.EmptiedPool(policy, true)
	return emptied
}

func sizedFleets(objects []*manifest.Object) map[string]sizedFleet {
	fleets := map[string]sizedFleet{}
	for _, o := range objects {
		if isFleet(o) {
			fleets[o.Name] = sizedFleet{o, fleets[o.Name].autoscaler}
		} else if o.Kind == "FleetAutoscaler" {
			name := o.Node.Str("spec", "fleetName")
			fleets[name] = sizedFleet{fleets[name].fleet, o}
		}
	}
	return fleets
}
