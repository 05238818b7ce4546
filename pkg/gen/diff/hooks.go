package diff

import (
	"cmp"

	"fleetgen/pkg/gen/internal/manifest"
)

// hookFilter finds the changes to the objects of a release that only follow from a change to a fleet.
type hookFilter struct {
	*pair
	// fleets holds the Fleets of both sides, by name.
	fleets map[string]*manifest.Object
	// touched holds the fleets whose Fleet or autoscaler has another spec, if only in spelling.
	touched map[string]bool
}

func (f *hookFilter) note(old, now *manifest.Object) {
	o := cmp.Or(now, old)
	differs := old == nil || now == nil || !sameAt(old, now, "spec")
	switch {
	case isFleet(o):
		f.fleets[o.Name] = o
		if differs {
			f.touched[o.Name] = true
		}
	case o.Kind == "FleetAutoscaler" && differs:
		f.touched[o.Node.Str("spec", "fleetName")] = true
	}
}

// follows reports whether a change to a hook is only the result of a change to its fleet, so that plan leaves it out.
func (f *hookFilter) follows(old, now *manifest.Object) bool {
	if f.old == nil || f.now == nil || f.moved {
		return true
	}
	hook := cmp.Or(now, old)
	switch owner := f.fleets[hook.Fleet]; {
	case hook.Role == manifest.RoleAccess, hook.IsTrial() && hook.Kind != "ConfigMap":
		// These only list the fleets. A fleet's own drain, check or trial's ConfigMap shows the change.
		return true
	case owner == nil:
		return false
	case old != nil && now != nil:
		return f.touched[owner.Name]
	default:
		stays := f.old.index().objects[owner.String()] != nil && f.now.index().objects[owner.String()] != nil
		return !stays || f.old.serving(owner) != f.now.serving(owner)
	}
}
