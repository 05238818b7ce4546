package check

import (
	"iter"
	"maps"
	"reflect"
	"slices"

	schedulingv1 "k8s.io/api/scheduling/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
)

// index finds the objects of a Set.
type index struct {
	objects []Object
	first   map[manifest.ID]*Object
	// inFile holds the objects whose identity is defined more than once.
	inFile map[fileID]*Object

	// The rest is worked out from the whole Set when a rule first needs it.
	names       map[manifest.ID][]string
	sources     map[manifest.ID]*manifest.Keys
	autoscalers map[manifest.ID]*Object
	// newNames has the name that Kustomize gave to each object that it renamed.
	newNames map[manifest.ID]string
	policies *PolicyIndex
	// appSpecs are by destination namespace, and all of them are under "*".
	appSpecs map[string][]AppSpec
	// byKind is keyed by kind and namespace alone.
	byKind map[manifest.ID][]*Object
	// kept holds what the rule books have worked out. See Kept.
	kept map[reflect.Type]any
}

type fileID struct {
	manifest.ID
	file string
}

// Identity is the object's ID, with the namespace that it is created in.
func (o *Object) Identity() manifest.ID {
	return manifest.ID{Group: o.GroupKind().Group, Kind: o.Kind, Namespace: o.CreatedIn, Name: o.Name}
}

func newIndex(objects []Object) index {
	x := index{objects: objects, first: make(map[manifest.ID]*Object, len(objects)), inFile: map[fileID]*Object{},
		kept: map[reflect.Type]any{}}
	for i := range objects {
		o := &objects[i]
		id := o.Identity()
		first := x.first[id]
		if first == nil {
			x.first[id] = o
			continue
		}
		x.inFile[fileID{id, first.Node.Pos.File}], x.inFile[fileID{id, o.Node.Pos.File}] = first, o
	}
	return x
}

// Kept returns the run's one value of type T, and calls build to make it the first time.
// A rule book keeps in such a value what it has worked out about the whole Set.
func Kept[T any](c *Run, build func() T) T {
	key := reflect.TypeFor[T]()
	if _, found := c.index.kept[key]; !found {
		c.index.kept[key] = build()
	}
	return c.index.kept[key].(T)
}

// Objects yields the Set's objects in order.
func (c *Run) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for i := range c.index.objects {
			if !yield(&c.index.objects[i]) {
				return
			}
		}
	}
}

// First returns the first object that has an identity, whether or not it is well formed.
func (c *Run) First(id manifest.ID) *Object { return c.index.first[id] }

// FirstWellFormed returns the first object that the rules run on. A rule about the whole Set runs only for that one.
func (c *Run) FirstWellFormed() *Object {
	return &c.index.objects[slices.IndexFunc(c.index.objects, func(o Object) bool { return o.WellFormed })]
}

// Find returns an object in the present object's namespace, and whether the Set has one.
func (c *Run) Find(group, kind, name string) (*Object, bool) {
	return c.Lookup(manifest.ID{Group: group, Kind: kind, Namespace: c.Self.CreatedIn, Name: name})
}

// Lookup returns an object, and whether the Set has one. The object is nil
// if it cannot be relied on: it is not well formed, or it is one of several
// definitions, none of which is in the present object's file.
func (c *Run) Lookup(id manifest.ID) (*Object, bool) {
	o := c.index.first[id]
	if o == nil {
		return nil, false
	}
	if len(c.index.inFile) > 0 && c.index.inFile[fileID{id, o.Node.Pos.File}] != nil {
		o = c.index.inFile[fileID{id, c.Self.Node.Pos.File}]
	}
	if o == nil || !o.WellFormed {
		return nil, true
	}
	return o, true
}

// OfKind returns the objects of a kind in a namespace, in the Set's order.
func (c *Run) OfKind(kind, namespace string) []*Object {
	if c.index.byKind == nil {
		c.index.byKind = map[manifest.ID][]*Object{}
		for o := range c.Objects() {
			key := manifest.ID{Kind: o.Kind, Namespace: o.CreatedIn}
			c.index.byKind[key] = append(c.index.byKind[key], o)
		}
	}
	return c.index.byKind[manifest.ID{Kind: kind, Namespace: namespace}]
}

// NamesOf lists the objects of a kind in the present object's namespace, with the Secrets that others will make.
func (c *Run) NamesOf(kind string) []string {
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
	return c.index.names[manifest.ID{Kind: kind, Namespace: c.Self.CreatedIn}]
}

// suggestName guesses which object was meant. Among more than a few dozen, a guess is not worth its cost.
func (c *Run) suggestName(kind, name string) string {
	if names := c.NamesOf(kind); len(names) <= 50 {
		return diag.DidYouMean(name, names)
	}
	return ""
}

// SortedKeys returns a map's keys in order.
func SortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// ValueOf returns an object's Go value, if the object is well formed and of type T. The object may be nil.
func ValueOf[T any](o *Object) (*T, bool) {
	if o == nil {
		return nil, false
	}
	value, ok := o.Value.(*T)
	return value, ok
}

// Source returns the keys of a Secret or a ConfigMap, whichever object defines it. It is nil if none does.
func (c *Run) Source(kind, name string) *manifest.Keys {
	if c.index.sources == nil {
		c.index.sources = map[manifest.ID]*manifest.Keys{}
		for o := range c.Objects() {
			if resource, keys, found := manifest.KeysOf(o.Object); found {
				id := manifest.ID{Kind: resource.Kind, Namespace: o.CreatedIn, Name: resource.Name}
				keys.Open = keys.Open || !o.WellFormed || c.index.sources[id] != nil
				c.index.sources[id] = &keys
			}
		}
	}
	return c.index.sources[manifest.ID{Kind: kind, Namespace: c.Self.CreatedIn, Name: name}]
}

// Scaled returns the workload that an autoscaler of either kind names.
func (o *Object) Scaled() (manifest.ID, bool) {
	switch o.Kind {
	case "FleetAutoscaler":
		return manifest.ID{Group: agones.Group, Kind: "Fleet", Namespace: o.CreatedIn,
			Name: o.Node.Str("spec", "fleetName")}, true
	case "HorizontalPodAutoscaler", "ScaledObject":
		ref := o.Node.Get("spec", "scaleTargetRef")
		target := manifest.Object{APIVersion: ref.Str("apiVersion"), Kind: ref.Str("kind"), Namespace: o.CreatedIn,
			Name: ref.Str("name")}
		if o.Kind == "ScaledObject" && target.Kind == "" {
			target.APIVersion, target.Kind = "apps/v1", "Deployment"
		}
		return target.ID(), true
	}
	return manifest.ID{}, false
}

// AutoscalerOf returns the first autoscaler of a workload, or nil.
func (c *Run) AutoscalerOf(workload manifest.ID) *Object {
	if c.index.autoscalers == nil {
		c.index.autoscalers = map[manifest.ID]*Object{}
		for i := range slices.Backward(c.index.objects) {
			if target, ok := c.index.objects[i].Scaled(); ok {
				c.index.autoscalers[target] = &c.index.objects[i]
			}
		}
	}
	return c.index.autoscalers[workload]
}

// Scalable reports whether an autoscaler can own the count of the object.
func (o *Object) Scalable() bool {
	return o.Kind == "Fleet" || o.Kind == "Deployment" || o.Kind == "Rollout" || o.Kind == "StatefulSet"
}

// PriorityClass returns the class that a pod gets for a name, which may be empty, and whether that is known.
func (c *Run) PriorityClass(name string) (*schedulingv1.PriorityClass, bool) {
	if value, builtin := kubeschema.SystemPriority(name); builtin {
		return &schedulingv1.PriorityClass{Value: value}, true
	}
	if name != "" {
		o, _ := c.Lookup(manifest.ID{Group: schedulingv1.GroupName, Kind: "PriorityClass", Name: name})
		return ValueOf[schedulingv1.PriorityClass](o)
	}
	if o := c.DefaultPriorityClass(); o != nil {
		return ValueOf[schedulingv1.PriorityClass](o)
	}
	return &schedulingv1.PriorityClass{}, true
}

// DefaultPriorityClass returns the first class that is the cluster's default, or nil.
func (c *Run) DefaultPriorityClass() *Object {
	for _, o := range c.OfKind("PriorityClass", "") {
		if o.Node.Str("globalDefault") == "true" {
			return o
		}
	}
	return nil
}
