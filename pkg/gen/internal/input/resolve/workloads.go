package resolve

import (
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
	fleets fleetLayers
}

func (w *workloads) resolve() {
	w.fleets = w.newFleetLayers()
	w.each("fleets", w.fleets.entries, w.fleet)
	w.each("services", w.entriesOf("services"), w.service)
	w.each("secrets", w.entriesOf("secrets"), w.secret)
	w.each("configs", w.entriesOf("configs"), w.config)
	w.each("objects", w.entriesOf("objects"), w.object)
}

// each merges the layers of every workload of a collection, and calls add with those that run on the cluster.
func (w *workloads) each(collection string, all map[string]entries, add func(stack)) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		own := all[key]
		onlyEnvironment := own[0] == nil && own[2] == nil && own[3] == nil
		switch {
		case own.removed(), !w.exists(collection, key, own):
		case !w.defined[collection][key] && (w.view == nil || collection != "configs"):
			w.cluster.Partial = true
		case onlyEnvironment && !w.defines(collection, own[1]):
			// The environment adjusts a workload that only some of its regions have.
		default:
			s, ok := w.stack(collection, key, own)
			if collection != "objects" && s.merged.Str("state") == string(model.Absent) {
				continue
			}
			if ok {
				add(s)
			}
			w.cluster.Partial = w.cluster.Partial || !ok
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

// newWorkload returns a workload's defaults. A wave annotation of the user's own counts as its wave.
func newWorkload(s stack, wave int) model.Workload {
	if annotated, err := strconv.Atoi(s.merged.Str("annotations", argocd.WaveAnnotation)); err == nil {
		wave = annotated
	}
	return model.Workload{
		Layers: s.layers, Steps: s.steps, Choices: s.choices,
		Key: s.key, Metadata: model.Metadata{Name: s.key}, SyncWave: wave,
	}
}
