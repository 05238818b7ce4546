package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// workloads resolves what runs on one cluster.
type workloads struct {
	*resolver
	region  *model.Region
	cluster *model.Cluster
	// scopes are the environment, which may be nil, the region and the cluster.
	scopes []*tree.Node
}

func (w *workloads) resolve() {
	w.each("fleets", w.fleet)
	w.each("services", w.service)
	w.each("secrets", w.secret)
	w.each("objects", w.object)
}

// each merges the layers of every workload of a collection, and passes on those that are present.
func (w *workloads) each(collection string, add func(stack)) {
	scopes := append([]*tree.Node{w.input}, w.scopes...)
	layers := map[string][]*tree.Node{}
	for i, scope := range scopes {
		if n := scope.Get(collection); n != nil && n.Kind == tree.Null {
			clear(layers)
		}
		for _, n := range scope.Get(collection).Children() {
			if layers[n.Key] == nil {
				layers[n.Key] = make([]*tree.Node, len(scopes))
			}
			layers[n.Key][i] = n
		}
	}
	for _, key := range slices.Sorted(maps.Keys(layers)) {
		s := w.stack(collection, key, layers[key])
		merged := s.merged
		onlyEnvironment := layers[key][0] == nil && layers[key][2] == nil && layers[key][3] == nil
		switch {
		case merged.Kind == tree.Null, collection != "objects" && merged.Str("state") == string(model.Absent):
		case !w.defined[collection][key], !w.valid && slices.ContainsFunc(s.layers, func(n *tree.Node) bool { return !n.Valid() }):
			w.cluster.Partial = true
		case onlyEnvironment && !w.defines(collection, layers[key][1]):
			// The environment adjusts a workload that only some of its regions have.
		default:
			add(s)
		}
	}
}

// stack is one workload's layers, and what they merge to.
type stack struct {
	key    string
	layers []*tree.Node
	merged *tree.Node
}

func (s *stack) push(layer *tree.Node) {
	if layer != nil {
		s.layers, s.merged = append(s.layers, layer), merge(s.merged, layer)
	}
}

// stack merges what each scope says of a workload, starting with the shared definition.
func (w *workloads) stack(collection, key string, own []*tree.Node) stack {
	s := stack{key: key}
	for i, scope := range append([]*tree.Node{w.input.Get("project")}, w.scopes...) {
		if collection == "fleets" && (s.merged == nil || s.merged.Kind == tree.Map || own[i] != nil) {
			s.push(wrap(scope.Get("nodeSelector"), "pod", "nodeSelector"))
			s.push(wrap(scope.Get("trial"), "trial"))
		}
		w.checkRemovals(s.merged, own[i])
		s.push(own[i])
	}
	if s.merged.Kind != tree.Map {
		return s
	}
	if pin := w.input.Get("images", w.region.Name, key); pin.Has() && (collection == "fleets" || collection == "services") {
		s.push(wrap(pin, "image"))
	}
	defined := cmp.Or(own...)
	s.merged = &tree.Node{Kind: tree.Map, Key: key, Parent: defined.Parent, Pos: defined.Pos, Kids: s.merged.Kids}
	return s
}

// checkRemovals reports a null that removes nothing, beside an inherited key of nearly that name.
func (w *workloads) checkRemovals(base, over *tree.Node) {
	if base == nil || base.Kind != tree.Map {
		return
	}
	for _, kid := range over.Children() {
		inherited := base.Get(kid.Key)
		if inherited != nil || kid.Kind != tree.Null {
			w.checkRemovals(inherited, kid)
			continue
		}
		keyed := []string{"env", "ports", "sidecars", "initContainers", "schedules", "counters", "lists", "secretMounts"}
		others := slices.DeleteFunc(base.Keys(), func(key string) bool { return over.Get(key) != nil })
		if slices.Contains(keyed, over.Key) && diag.Closest(kid.Key, others) != "" {
			w.report(ruleUnknownName, kid, fmt.Sprintf("there is no %q to remove", kid.Key), diag.Suggest(kid.Key, others))
		}
	}
}

// decode fills a model from merged input. It reports the mistakes in fields that the schema leaves open.
func (w *workloads) decode(n *tree.Node, into any) bool {
	problems := tree.Decode(n, into)
	for _, p := range problems {
		w.report(rulePassThrough, p.Node, p.Message, p.Remedy)
	}
	return len(problems) == 0
}

// require reports a field that no layer sets, or that one removed or left empty.
func (w *workloads) require(n *tree.Node, field, remedy string) bool {
	if value := n.Get(field); value != nil && value.Kind == tree.String && value.Text == "" {
		w.report(ruleIncomplete, value, field+" is required, and is empty", "give it a value")
		return false
	}
	if n.Has(field) {
		return true
	}
	if removed := n.Get(field); removed != nil {
		w.report(ruleIncomplete, removed, field+" is required, and this removes it", "give it a value in place of null")
		return false
	}
	finding := ruleIncomplete.At(n.Pos, n.Path().To(field).String(), field+" is required, and no layer sets it")
	w.findings = append(w.findings, finding.WithRemedy(remedy))
	return false
}

// misspelling is the remedy for an incomplete entry that may be meant to adjust one of its siblings.
func misspelling(n, siblings *tree.Node) string {
	others := slices.DeleteFunc(siblings.Keys(), func(key string) bool { return key == n.Key })
	return diag.DidYouMean(n.Key, others)
}

// newWorkload is a workload's defaults. A wave annotation of the user's own counts as its wave.
func newWorkload(s stack, wave int) model.Workload {
	if annotated, err := strconv.Atoi(s.merged.Str("annotations", argocd.WaveAnnotation)); err == nil {
		wave = annotated
	}
	return model.Workload{Layers: s.layers, Key: s.key, Metadata: model.Metadata{Name: s.key}, SyncWave: wave}
}
