package diff

import (
	"cmp"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
)

// keptOfLongName is how much of a long fleet name is sure to be left in the names of its hooks.
const keptOfLongName = 40

// hookFilter finds the changes to hooks and trials that only follow from a change to their fleet.
type hookFilter struct {
	*pair
	// fleets holds the Fleets of both sides, by name and, for long names, by their first part.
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
		if len(o.Name) > keptOfLongName {
			f.fleets[o.Name[:keptOfLongName]] = o
		}
		if differs {
			f.touched[o.Name] = true
		}
	case o.Kind == "FleetAutoscaler" && differs:
		f.touched[o.Node.Str("spec", "fleetName")] = true
	}
}

func (f *hookFilter) follows(old, now *manifest.Object) bool {
	if f.old == nil || f.now == nil || f.moved {
		return true
	}
	hook := cmp.Or(now, old)
	// A trial is shown by its Fleet, and by the one Job that has its deadline.
	watches := now != nil && hook.Kind == "Job" && strings.HasSuffix(hook.Name, manifest.WatchSuffix)
	switch owner := f.owner(hook); {
	case hook.IsTrial() && hook.Kind != "Fleet" && !watches:
		return true
	case owner == nil:
		return false
	case old != nil && now != nil:
		return f.touched[owner.Name]
	case hook.IsTrial() && watches:
		// Its name follows the template, and a whole new trial is shown by its Fleet.
		return f.touched[owner.Name] || f.old.index().objects["Fleet/"+manifest.TrialName(owner.Name)] == nil
	default:
		return f.old.serving(owner) != f.now.serving(owner)
	}
}

// owner returns the Fleet with the longest name that starts the hook's name, or nil.
func (f *hookFilter) owner(hook *manifest.Object) *manifest.Object {
	if hook.IsTrial() {
		return f.fleets[hook.TrialOf()]
	}
	for name := hook.Name; strings.Contains(name, "-"); {
		name = name[:strings.LastIndexByte(name, '-')]
		if fleet := f.fleets[name]; fleet != nil {
			return fleet
		}
	}
	return f.fleets[hook.Name[:min(len(hook.Name), keptOfLongName)]]
}
