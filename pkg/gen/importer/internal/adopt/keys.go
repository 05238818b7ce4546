package adopt

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// match finds the shared definition, if any, that each entry is a version of:
// the definition with the entry's name, or else with that name less the region, as ranked is for ranked-eu.
func (d *Draft) match() {
	used := map[*tree.Node]bool{}
	for _, exact := range []bool{true, false} {
		for _, e := range d.entries {
			for _, shared := range d.input.Get(e.collection).Children() {
				if e.base != nil || used[shared] {
					continue
				}
				name := cmp.Or(shared.Str(e.namePath()...), shared.Key)
				same := exact && name == e.name() || !exact && (shared.Key == d.portableName(e) || shared.Key == e.name())
				if e.collection == objects {
					same = shared.Str("kind") == e.want.Str("kind") && (same || e.from[0].Kind == "Namespace")
				}
				if same {
					e.key, e.base, used[shared] = shared.Key, shared, true
				}
			}
		}
	}
}

func (e *entry) namePath() tree.Path {
	if e.collection == objects {
		return tree.Path{"metadata", "name"}
	}
	return tree.Path{"name"}
}

// portableName is an entry's name without a leading or trailing region, so that ranked-eu and ranked-us are one fleet.
func (d *Draft) portableName(e *entry) string {
	if e.from[0].Kind == "Namespace" {
		return "namespace"
	}
	name := strings.TrimSuffix(strings.TrimPrefix(e.name(), d.source.Region+"-"), "-"+d.source.Region)
	if name != e.name() && slices.ContainsFunc(d.entries, func(other *entry) bool { return other.name() == name }) {
		return e.name()
	}
	return name
}

// assignKeys gives a key to each entry that has no shared definition.
func (d *Draft) assignKeys() {
	taken := map[[2]string]bool{}
	// Pins go by key alone, so fleets and services share theirs.
	slot := func(collection, key string) [2]string {
		return [2]string{strings.Replace(collection, services, fleets, 1), key}
	}
	for _, collection := range collections() {
		for _, key := range d.input.Get(collection).Keys() {
			taken[slot(collection, key)] = true
		}
	}
	for _, collection := range collections() {
		for _, e := range d.in(collection) {
			if e.base != nil {
				continue
			}
			isTaken := func(key string) bool { return taken[slot(collection, key)] }
			if e.key = d.portableName(e); isTaken(e.key) {
				e.key = unique(e.name()+"-"+strings.ToLower(e.from[0].Kind), isTaken)
			}
			taken[slot(collection, e.key)] = true
		}
	}
}

// writeName writes an entry's name into its definition, unless the key says it.
func (e *entry) writeName() {
	if e.key != e.name() && e.from[0].Kind != "Namespace" {
		put(e.want, text(e.name()), e.namePath()...)
	}
	trim(e.want, "metadata")
}

// looksMisspelt reports whether an entry of the region's own could be taken for an override of a shared one.
func (d *Draft) looksMisspelt(e *entry) bool {
	shared := slices.Concat(d.input.Get(e.collection).Keys(), d.shared.Get(e.collection).Keys())
	return diag.Closest(e.key, shared) != ""
}

// nearOwnWorkload reports whether some environment, region or cluster has a workload of this key or nearly.
// A new shared definition would become that workload's base, or make that workload's key look misspelt.
func (d *Draft) nearOwnWorkload(e *entry) bool {
	near := false
	for _, scopes := range []string{"environments.*", "regions.*", "regions.*.clusters.*"} {
		each(d.input, tree.ParsePath(scopes+"."+e.collection+".*"), func(own *tree.Node) {
			looksMisspelt := !d.input.Has(e.collection, own.Key) && diag.Closest(own.Key, []string{e.key}) != ""
			near = near || own.Key == e.key || looksMisspelt
		})
	}
	return near
}
