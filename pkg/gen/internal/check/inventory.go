package check

import "fleetgen/pkg/gen/internal/manifest"

// Inventory is what several Sets put on one cluster, so that a reference from one Set to another is no finding.
type Inventory struct {
	// defined leaves out each object's group, as references do. scaled holds the workloads that have an autoscaler.
	defined, scaled map[manifest.ID]bool
	// policies add up over the cluster, whichever Set has them.
	policies *PolicyIndex
}

// Inventory lists the objects of some Sets.
func (v *Validator) Inventory(sets []Set) *Inventory {
	inventory := &Inventory{defined: map[manifest.ID]bool{}, scaled: map[manifest.ID]bool{}, policies: newPolicyIndex()}
	for _, set := range sets {
		c := &Run{Validator: v, Set: set, Cluster: newCluster(set.Platform)}
		for _, written := range set.Objects {
			o := &Object{Object: written, CreatedIn: c.namespaceOf(written)}
			for _, id := range o.provides() {
				inventory.defined[id] = true
			}
			if target, ok := o.Scaled(); ok {
				inventory.scaled[target] = true
			}
			if isNetworkPolicy(o) {
				c.decodeQuietly(o)
				inventory.policies.add(o)
			}
		}
	}
	return inventory
}

// decodeQuietly gives a well-formed object its Go value. The Set that owns a malformed object reports the mistake.
func (c *Run) decodeQuietly(o *Object) {
	if !c.Skips(o.Object) {
		c.Self = o
		c.shape()
	}
}

// Defines reports whether any of the Sets has the object. The ID has no group.
func (i *Inventory) Defines(id manifest.ID) bool { return i != nil && i.defined[id] }

// Scales reports whether any of the Sets has an autoscaler for the workload.
func (i *Inventory) Scales(id manifest.ID) bool { return i != nil && i.scaled[id] }

// provides returns what a reference can find through an object: the object, and any Secret that it makes.
func (o *Object) provides() []manifest.ID {
	ids := []manifest.ID{{Kind: o.Kind, Namespace: o.CreatedIn, Name: o.Name}}
	if made, _, found := manifest.KeysOf(o.Object); found && made != (manifest.Resource{Kind: o.Kind, Name: o.Name}) {
		ids = append(ids, manifest.ID{Kind: made.Kind, Namespace: o.CreatedIn, Name: made.Name})
	}
	return ids
}
