package adopt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// The input's collections.
const (
	fleets     = "fleets"
	services   = "services"
	secretsKey = "secrets"
	objects    = "objects"
	// Import never writes configs, and only keeps shared ones out of the region.
	configs = "configs"
)

func collections() []string { return []string{fleets, services, secretsKey, objects} }

// protectedSync is what fleetgen puts on every Fleet by itself.
const protectedSync = argocd.NoPrune + "," + argocd.NoDelete

// entry is one fleet, service, secret or object of the input.
type entry struct {
	collection, key string
	// from holds the source's objects that the workload stands for. The workload is named after the first.
	from []*manifest.Object
	// want is the whole definition, less its name.
	want *tree.Node
	// base is the shared definition that it builds on, or nil.
	base *tree.Node
	// isShared is true if the import makes a new shared definition of it.
	isShared bool
	// parent is the fleet that a new fleet extends, or nil.
	parent *entry
	// layer is what the region's file says about it, once hasLayer is true.
	layer    *tree.Node
	hasLayer bool
}

func (e *entry) isWorkload() bool { return e.collection == fleets || e.collection == services }

// mainContainer returns the name of a workload's main container.
func (e *entry) mainContainer() string {
	if e.collection == services {
		return cmp.Or(e.want.Str("containerName"), e.name())
	}
	return cmp.Or(e.want.Str("containerName"), e.want.Str("container"), "server")
}

func (e *entry) name() string { return e.from[0].Name }

// converter rewrites objects in the schema's short forms.
type converter struct {
	*Source
	waves model.SyncWaves
	// unclaimed holds the canonical form of each object that could still get a short form.
	unclaimed map[*manifest.Object]*tree.Node
	claimed   map[*manifest.Object]bool
	// protected holds the Fleets, their autoscalers and what their servers need. Argo CD must never replace those.
	protected map[*manifest.Object]bool
	// placed holds the wave of each secret, ConfigMap and account whose manifest names one.
	placed  map[manifest.Resource]int
	entries []*entry
}

func convert(s *Source, waves model.SyncWaves) []*entry {
	c := &converter{
		Source: s, waves: waves, unclaimed: map[*manifest.Object]*tree.Node{}, claimed: map[*manifest.Object]bool{},
		protected: manifest.Dependencies(s.Objects, (*manifest.Object).RunsServers),
		placed:    map[manifest.Resource]int{},
	}
	for _, o := range s.Objects {
		if wave, err := strconv.Atoi(o.Annotation(argocd.WaveAnnotation)); err == nil {
			for _, resource := range manifest.Provides(o) {
				c.placed[resource] = wave
			}
		}
		c.protected[o] = c.protected[o] || o.RunsServers() || is(o, kindAutoscaler, "Namespace") ||
			o.Name == agones.EvictionBudget
		// A hook is created anew at each sync, which only a plain object can say.
		isHook := o.Annotation(argocd.HookAnnotation) != "" || o.Annotation("helm.sh/hook") != ""
		if n, typed := canonical(o); typed && !isHook {
			c.unclaimed[o] = n
		}
	}
	for _, o := range s.Objects {
		switch n := c.unclaimed[o]; {
		case n == nil:
		case is(o, kindFleet):
			c.fleet(c.begin(fleets, o, waves.Fleets))
		case is(o, kindDeployment, kindRollout) && n.Has("spec", "template", "spec", "containers"):
			c.service(c.begin(services, o, waves.Services))
		case is(o, kindExternal):
			externalSecret(c.begin(secretsKey, o, waves.Access))
		case is(o, kindSealed) && n.Has("spec", "encryptedData") && !n.Has("spec", "data"):
			e, object := c.begin(secretsKey, o, waves.Access)
			put(e.want, object.Get("spec"), "sealed")
		}
	}
	for _, o := range s.Objects {
		if !c.claimed[o] {
			c.entries = append(c.entries, &entry{collection: objects, from: []*manifest.Object{o}, want: c.object(o)})
		}
	}
	return c.entries
}

// begin starts an entry with an object's metadata, and returns what is left of the object.
func (c *converter) begin(collection string, o *manifest.Object, wave int) (*entry, *tree.Node) {
	e := &entry{collection: collection, want: &tree.Node{Kind: tree.Map, Pos: o.Node.Pos}}
	c.entries = append(c.entries, e)
	n := c.claim(e, o)
	if collection != services {
		dropProtection(n.Get("metadata"))
	}
	moveLabelsAndAnnotations(e.want, n)
	if given, isGiven := c.givenWave(o, wave); isGiven && given != wave {
		put(e.want, tree.Encode(given), "syncWave")
	}
	return e, n
}

// givenWave is the wave that an object has to keep. An object that names no wave may take fleetgen's default.
// If that default would come before a secret or an account that the object needs, the object stays in wave 0.
func (c *converter) givenWave(o *manifest.Object, defaultWave int) (wave int, isGiven bool) {
	if wave, err := strconv.Atoi(o.Annotation(argocd.WaveAnnotation)); err == nil {
		return wave, true
	}
	if o.Annotation("helm.sh/hook") != "" {
		weight, _ := strconv.Atoi(o.Annotation("helm.sh/hook-weight")) // Argo CD reads it as the hook's wave
		return weight, true
	}
	for _, need := range manifest.Needs(o) {
		if wave, isPlaced := c.placed[need.Resource]; isPlaced && wave > defaultWave {
			return 0, true
		}
	}
	return 0, false
}

func (c *converter) claim(e *entry, o *manifest.Object) *tree.Node {
	n := c.unclaimed[o]
	delete(c.unclaimed, o)
	if c.protected[o] {
		dropDestructiveOptions(n.Get("metadata"))
	}
	c.claimed[o], e.from = true, append(e.from, o)
	return n
}

// companion claims the object of a kind that belongs with an entry, preferring one of the entry's name.
// It returns what is left of the object, and a definition that holds its metadata.
func (c *converter) companion(
	e *entry, kind string, belongs func(spec *tree.Node) bool,
) (object, definition *tree.Node) {
	var found *manifest.Object
	for _, o := range c.Objects {
		if n := c.unclaimed[o]; n != nil && is(o, kind) && belongs(n.Get("spec")) && (found == nil || o.Name == e.name()) {
			found = o
		}
	}
	if found == nil {
		return nil, nil
	}
	n, definition := c.claim(e, found), &tree.Node{Kind: tree.Map, Pos: found.Node.Pos}
	if found.Name != e.name() {
		move(definition, n.Get("metadata"), "name")
	}
	moveLabelsAndAnnotations(definition, n)
	return n, definition
}

// moveLabelsAndAnnotations moves an object's labels and annotations into a definition.
// It leaves out the annotations that fleetgen writes by itself, such as the sync wave.
func moveLabelsAndAnnotations(to, object *tree.Node) {
	meta := object.Get("metadata")
	take(meta, "annotations", argocd.WaveAnnotation)
	take(meta, "annotations", manifest.HoldSyncAnnotation)
	take(meta, "annotations", manifest.StartSecondsAnnotation)
	trim(meta, "annotations")
	move(to, meta, "labels", "annotations")
}

// object copies an object for the collection objects, without the name and the namespace, which generate fills in.
func (c *converter) object(o *manifest.Object) *tree.Node {
	n := o.Node.Clone()
	model.Arrange(n.Kids, []string{"apiVersion", "kind", "metadata"}, keyOf)
	take(n, "metadata", "name")
	take(n, "metadata", "namespace")
	if c.protected[o] {
		dropDestructiveOptions(n.Get("metadata"))
	}
	if wave, isGiven := c.givenWave(o, c.waves.Services); isGiven && o.Annotation(argocd.WaveAnnotation) == "" {
		put(n, text(strconv.Itoa(wave)), "metadata", "annotations", argocd.WaveAnnotation)
	}
	if slices.Contains([]string{"RoleBinding", "ClusterRoleBinding"}, o.Kind) {
		for _, subject := range n.Get("subjects").Children() {
			if subject.Str("kind") == "ServiceAccount" {
				takeIf(subject, c.Namespace, "namespace")
			}
		}
	}
	return n
}

func externalSecret(e *entry, object *tree.Node) {
	external, spec := newMap(), object.Get("spec")
	if store := take(spec, "secretStoreRef"); store.Has("name") {
		put(external, store.Get("name"), "store")
		// The operator's default is not fleetgen's.
		if store.Str("kind") != "ClusterSecretStore" {
			put(external, text("SecretStore"), "storeKind")
		}
	}
	move(external, spec, "refreshInterval")
	keys, data := newMap(), spec.Get("data").Children()
	fitsKeys := func(item *tree.Node) bool {
		return !item.Has("sourceRef") && item.Has("remoteRef") && !keys.Has(item.Str("secretKey"))
	}
	for ; len(data) > 0 && fitsKeys(data[0]); data = data[1:] {
		put(keys, data[0].Get("remoteRef"), data[0].Str("secretKey"))
	}
	take(spec, "data")
	put(spec, nonEmpty(newList(data...)), "data")
	put(external, nonEmpty(keys), "keys")
	put(external, nonEmpty(spec), "spec")
	put(e.want, external, "external")
}

// isDestructive reports whether a sync option makes Argo CD replace an object, or delete it and create it again.
func isDestructive(option string) bool { return option == argocd.Replace || option == "Force=true" }

// dropDestructiveOptions takes those options out of the annotation in a definition's metadata.
func dropDestructiveOptions(meta *tree.Node) {
	annotation := meta.Get("annotations", argocd.SyncOptionsAnnotation)
	options := argocd.Options(annotation.Str())
	if !slices.ContainsFunc(options, isDestructive) {
		return
	}
	annotation.Text = strings.Join(slices.DeleteFunc(options, isDestructive), ",")
	takeIf(meta, "", "annotations", argocd.SyncOptionsAnnotation)
	trim(meta, "annotations")
}

// dropProtection removes the annotations that protect a Fleet or a secret from pruning. fleetgen adds them by itself.
func dropProtection(meta *tree.Node) {
	takeIf(meta, protectedSync, "annotations", argocd.SyncOptionsAnnotation)
	takeIf(meta, argocd.IgnoreExtraneous, "annotations", argocd.CompareOptionsAnnotation)
}
