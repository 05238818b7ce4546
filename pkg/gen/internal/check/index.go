package check

import (
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

// index finds the objects of a Set.
type index struct {
	objects []object
	first   map[manifest.ID]*object
	// inFile holds the objects whose identity is defined more than once.
	inFile map[fileID]*object

	// The rest is worked out from the whole Set when a rule first needs it.
	names       map[manifest.ID][]string
	sources     map[manifest.ID]*manifest.Keys
	autoscalers map[manifest.ID]*object
	shapes      map[manifest.ID]kindShape
	// keptReplicas has the respected ignore rules on replicas, by the namespace as written and then by name.
	keptReplicas map[string]map[string][]*argocd.ResourceIgnoreDifferences
	sdkAccounts  map[account]bool
	// newNames has the name that Kustomize gave to each object that it renamed.
	newNames map[manifest.ID]string
	policies *policyIndex
	// cutOff holds what cutOffBy returns for each NetworkPolicy.
	cutOff map[*object]map[string]bool
	// serviceNamespaces is by the name of the Service.
	serviceNamespaces map[string]string
	// onHostNetwork holds the objects whose game servers use the node's network.
	onHostNetwork []*object
	// appSpecs are by destination namespace, and all of them are under "*".
	appSpecs      map[string][]appSpec
	podsByLabel   map[label][]*object
	allWellFormed bool
	// selections are by namespace and selector.
	selections map[string]selection
	// serverLabels are the labels that a Fleet or its GameServers have, and that their pods do not.
	serverLabels map[label]bool
	// nodePorts holds the first Service that asks for each node port.
	nodePorts map[int32]*object
	// byKind is keyed by kind and namespace alone.
	byKind map[manifest.ID][]*object
	// warnedOfSDK holds the namespaces that have been warned of a missing SDK account.
	warnedOfSDK map[string]bool
}

type fileID struct {
	manifest.ID
	file string
}

func (o *object) id() manifest.ID {
	return manifest.ID{Group: o.GroupKind().Group, Kind: o.Kind, Namespace: o.namespace, Name: o.Name}
}

func newIndex(objects []object) index {
	x := index{objects: objects, first: make(map[manifest.ID]*object, len(objects)), inFile: map[fileID]*object{},
		warnedOfSDK: map[string]bool{}}
	for i := range objects {
		o := &objects[i]
		id := o.id()
		first := x.first[id]
		if first == nil {
			x.first[id] = o
			continue
		}
		x.inFile[fileID{id, first.Node.Pos.File}], x.inFile[fileID{id, o.Node.Pos.File}] = first, o
	}
	return x
}

// find returns an object in the present object's namespace, and whether the Set has one.
func (c *check) find(group, kind, name string) (*object, bool) {
	return c.lookup(manifest.ID{Group: group, Kind: kind, Namespace: c.self.namespace, Name: name})
}

// lookup returns an object, and whether the Set has one. The object is nil
// if it cannot be relied on: it is not well formed, or it is one of several
// definitions, none of which is in the present object's file.
func (c *check) lookup(id manifest.ID) (*object, bool) {
	o := c.index.first[id]
	if o == nil {
		return nil, false
	}
	if len(c.index.inFile) > 0 && c.index.inFile[fileID{id, o.Node.Pos.File}] != nil {
		o = c.index.inFile[fileID{id, c.self.Node.Pos.File}]
	}
	if o == nil || !o.wellFormed {
		return nil, true
	}
	return o, true
}

// ofKind returns the objects of a kind in a namespace, in the Set's order.
func (c *check) ofKind(kind, namespace string) []*object {
	if c.index.byKind == nil {
		c.index.byKind = map[manifest.ID][]*object{}
		for i := range c.index.objects {
			o := &c.index.objects[i]
			key := manifest.ID{Kind: o.Kind, Namespace: o.namespace}
			c.index.byKind[key] = append(c.index.byKind[key], o)
		}
	}
	return c.index.byKind[manifest.ID{Kind: kind, Namespace: namespace}]
}

// namesOf lists the objects of a kind in the present object's namespace, with the Secrets that others will make.
func (c *check) namesOf(kind string) []string {
	if c.index.names == nil {
		c.index.names = map[manifest.ID][]string{}
		add := func(id manifest.ID) {
			key := manifest.ID{Kind: id.Kind, Namespace: id.Namespace}
			c.index.names[key] = append(c.index.names[key], id.Name)
		}
		for i := range c.index.objects {
			for _, id := range c.index.objects[i].provides() {
				add(id)
			}
		}
	}
	return c.index.names[manifest.ID{Kind: kind, Namespace: c.self.namespace}]
}

// suggestName guesses which object was meant. Among more than a few dozen, a guess is not worth its cost.
func (c *check) suggestName(kind, name string) string {
	if names := c.namesOf(kind); len(names) <= 50 {
		return diag.DidYouMean(name, names)
	}
	return ""
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
