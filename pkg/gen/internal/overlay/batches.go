package overlay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Kustomize compares each object of a build with every other, so its time grows with the square of their number.
// Where the kustomizations do nothing that links one object to another, the objects are built a batch at a time.
const batchSize = 24

var (
	documentStart = regexp.MustCompile(`(?m)^---`)
	// Setting a namespace changes a binding's subject if the account is in the same build, so these share a batch.
	linkedKind = regexp.MustCompile(`kind"?:\s*["']?(ServiceAccount|\w*RoleBinding)`)
)

// batches decides which resources Kustomize sees in each run.
type batches struct {
	// linked is true once anything shows that the objects must be built together.
	linked bool
	// all has the documents of each batch by file. The first run fills it in, and builds the first batch.
	all   []map[string][]byte
	count int
	// current is the batch of this run, and repeat is true after the first run.
	current int
	repeat  bool
	// kustomizations are kept parsed, since each run needs them with a shorter list of resources.
	kustomizations map[string]types.Kustomization
	seen           map[string]bool
}

// inspect looks at a kustomization for anything that may link objects.
func (b *batches) inspect(kustomization *tree.Node) {
	independent := []string{
		"apiVersion", "kind", "metadata", "resources", "namespace", "labels", "commonLabels", "commonAnnotations", "images",
	}
	// A patch with no target fails in each batch that lacks its object.
	untargeted := func(patch *tree.Node) bool { return !patch.Has("target") }
	b.linked = b.linked || slices.ContainsFunc(kustomization.Kids, func(field *tree.Node) bool {
		if field.Key == "patches" {
			return slices.ContainsFunc(field.Kids, untargeted)
		}
		return !slices.Contains(independent, field.Key)
	})
}

// serve returns what Kustomize gets to see of a file.
func (b *batches) serve(name string, data []byte, isResource bool) ([]byte, error) {
	switch {
	case b.linked:
		return data, nil
	case IsKustomization(name) && b.repeat:
		return b.shortened(name, data)
	case !isResource:
		return data, nil
	case !b.seen[name]:
		b.deal(name, data)
	}
	return b.all[b.current][name], nil
}

// deal adds a file's documents to the batches.
func (b *batches) deal(name string, data []byte) {
	if b.all == nil {
		b.all, b.seen = []map[string][]byte{{}}, map[string]bool{}
	}
	b.seen[name] = true
	start := 0
	for _, next := range append(documentStart.FindAllIndex(data, -1), []int{len(data)}) {
		doc, batch := data[start:next[0]], b.count/batchSize
		start = next[0]
		if linkedKind.Match(doc) || len(bytes.TrimSpace(doc)) == 0 {
			batch = 0
		} else {
			b.count++
		}
		if batch == len(b.all) {
			b.all = append(b.all, map[string][]byte{})
		}
		b.all[batch][name] = append(b.all[batch][name], doc...)
	}
}

// shortened returns a kustomization without the files that have nothing in the current batch.
func (b *batches) shortened(name string, data []byte) ([]byte, error) {
	k, parsed := b.kustomizations[name]
	if !parsed {
		if err := k.Unmarshal(data); err != nil {
			return nil, err
		}
		b.kustomizations[name] = k
	}
	all, dir := k.Resources, path.Dir(name)
	k.Resources = nil
	for i, entry := range all {
		// The first entry always stays, because Kustomize refuses an empty kustomization.
		if file := path.Join(dir, entry); i == 0 || !b.seen[file] || b.all[b.current][file] != nil {
			k.Resources = append(k.Resources, entry)
		}
	}
	return json.Marshal(k)
}

// build runs Kustomize once for each batch, or once for all objects if they turn out to be linked.
func (f *files) build(dir string) ([]*tree.Node, error) {
	b := &f.batches
	built, err := run(f, dir)
	if len(b.all) <= 1 || f.refused != nil {
		return built, err
	}
	b.repeat, b.kustomizations = true, map[string]types.Kustomization{}
	for b.current = 1; b.current < len(b.all) && err == nil && !b.linked; b.current++ {
		var more []*tree.Node
		more, err = run(f, dir)
		built = append(built, more...)
	}
	if b.linked || err == nil && !inSourceOrder(built, f.docs) {
		b.linked = true
		return run(f, dir)
	}
	return built, err
}

// inSourceOrder sorts the objects of all batches as one build would list them. It returns false if one build might
// give anything else: where an object was renamed, is defined twice, or refers to a Service by its namespace.
func inSourceOrder(built, sources []*tree.Node) bool {
	name := func(n *tree.Node) [2]string { return [2]string{n.Str("kind"), n.Str("metadata", "name")} }
	places := map[[2]string]int{}
	for i, doc := range slices.Backward(sources) {
		places[name(doc)] = i + 1
	}
	seen := map[manifest.ID]bool{}
	for _, n := range built {
		id := manifest.FromNode(n).ID()
		if places[name(n)] == 0 || seen[id] || n.Has("webhooks") || id.Kind == "APIService" {
			return false
		}
		seen[id] = true
	}
	slices.SortStableFunc(built, func(a, b *tree.Node) int { return cmp.Compare(places[name(a)], places[name(b)]) })
	return true
}
