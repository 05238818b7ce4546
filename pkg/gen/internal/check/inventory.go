package check

import "fleetgen/pkg/gen/internal/manifest"

// Inventory is what several Sets put on one cluster, so that a reference from one Set to another is no finding.
type Inventory struct {
	// defined leaves out each object's group, as references do. scaled holds the workloads that have an autoscaler.
	defined, scaled map[manifest.ID]bool
	// policies add up over the cluster, whichever Set has them.
	policies *policyIndex
}

// Inventory lists the objects of some Sets.
func (v *Validator) Inventory(sets []Set) *Inventory {
	inventory := &Inventory{defined: map[manifest.ID]bool{}, scaled: map[manifest.ID]bool{}, policies: newPolicyIndex()}
	for _, set := range sets {
		c := &check{Validator: v, set: set, cluster: newCluster(set.Platform)}
		for _, written := range set.Objects {
			o := &object{Object: written, namespace: c.namespaceOf(written)}
			for _, id := range o.provides() {
				inventory.defined[id] = true
			}
			if target, ok := o.scaled(); ok {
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

// decodeQuietly gives an object its Go value, if it is well formed. Its own Set reports what is wrong with it.
func (c *check) decodeQuietly(o *object) {
	if !c.Skips(o.Object) {
		c.self = o
		c.shape()
	}
}

func (i *Inventory) defines(id manifest.ID) bool { return i != nil && i.defined[id] }
func (i *Inventory) scales(id manifest.ID) bool  { return i != nil && i.scaled[id] }

// provides returns what a reference can find through an object: the object, and any Secret that it makes.
func (o *object) provides() []manifest.ID {
	ids := []manifest.ID{{Kind: o.Kind, Namespace: o.namespace, Name: o.Name}}
	if made, _, found := manifest.KeysOf(o.Object); found && made != (manifest.Resource{Kind: o.Kind, Name: o.Name}) {
		ids = append(ids, manifest.ID{Kind: made.Kind, Namespace: o.namespace, Name: made.Name})
	}
	return ids
}
