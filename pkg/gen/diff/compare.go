package diff

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
)

// Side is one generation of out/.
type Side struct {
	// Argo holds the objects of out/argocd, and the Applications that its ApplicationSets make.
	Argo    []*manifest.Object
	Targets []Target
	// Recorded are the workloads that generate would compare, which a hand edit of out/ does not change.
	Recorded []manifest.Workload
}

// Target is what one cluster runs.
type Target struct {
	manifest.Target
	// Read stands in for Objects, if it is set, so that only a few clusters are in memory at a time.
	// It returns false where the folder does not build. It is called from several goroutines.
	Read func() (objects []*manifest.Object, readable bool)
	// Unchanged is true where the other side has the same files for this folder.
	Unchanged bool
	// ServerSide is true where Argo CD syncs it by server-side apply.
	ServerSide bool

	// unreadable is true where the folder does not build, so that Objects is unknown.
	unreadable bool
	indexed    *targetIndex
}

// Compare lists what changes from one side to the other, the worst first.
func Compare(before, after Side) []Change {
	recorded, kept := map[[2]string][]manifest.Workload{}, disruption.ByID(after.Recorded)
	for _, w := range before.Recorded {
		cluster := [2]string{w.Region, w.Cluster}
		recorded[cluster] = append(recorded[cluster], w)
	}
	pairs := pairTargets(before.Targets, after.Targets)
	found := make([][]*Change, len(pairs)+1)
	parallel.Each(len(found), func(i int) {
		if i == 0 {
			found[i] = compareArgo(before, after)
			return
		}
		p := pairs[i-1].withObjects()
		if p.old != nil {
			workloads := slices.Concat(recorded[[2]string{p.old.Region, p.old.Cluster}], p.old.Workloads())
			p.disruptions = disruption.Of(workloads, kept)
		}
		found[i] = p.compare()
	})
	clusters := map[string][]string{}
	for i, p := range pairs {
		at := cmp.Or(p.now, p.old)
		clusters[at.Region] = append(clusters[at.Region], at.Cluster)
		slices.Sort(clusters[at.Region])
		for _, c := range found[i+1] {
			c.Region, c.Clusters = at.Region, []string{at.Cluster}
		}
	}
	return fold(slices.Concat(found...), clusters)
}

// withObjects returns a copy of the pair with the objects of both sides.
// It reads no objects if the cluster's files are the same on both sides.
func (p pair) withObjects() *pair {
	if p.old == nil || p.now == nil || p.moved || !p.old.Unchanged || p.old.Dir != p.now.Dir {
		p.old, p.now = p.old.withObjects(), p.now.withObjects()
	}
	return &p
}

// withObjects returns a copy of the target with its objects, or nil for nil.
func (t *Target) withObjects() *Target {
	if t == nil {
		return nil
	}
	whole := *t
	if t.Read != nil {
		objects, readable := t.Read()
		whole.Objects, whole.unreadable = objects, !readable
	}
	return &whole
}

// pairTargets pairs clusters that have the same server and namespace, whatever the input calls them.
// Of the clusters that are left, two with the same name are one cluster that has moved.
func pairTargets(before, after []Target) []*pair {
	pairs := make([]*pair, len(after))
	left, byName := map[[2]string]*Target{}, map[[2]string]*pair{}
	place := func(t *Target) [2]string { return [2]string{manifest.CanonicalServer(t.Server), t.Namespace} }
	for i := range before {
		left[place(&before[i])] = &before[i]
	}
	for i := range after {
		pairs[i] = &pair{old: left[place(&after[i])], now: &after[i]}
		byName[[2]string{after[i].Region, after[i].Cluster}] = pairs[i]
		delete(left, place(&after[i]))
	}
	for i := range before {
		old := &before[i]
		if left[place(old)] != old || old.Server == manifest.PlaceholderServer {
			continue
		}
		if moved := byName[[2]string{old.Region, old.Cluster}]; moved != nil && moved.old == nil {
			moved.old, moved.moved = old, true
		} else {
			pairs = append(pairs, &pair{old: old})
		}
	}
	return pairs
}

// match calls visit for each object of either list with its counterpart, or nil.
// Each side's own namespace is left out of the comparison, so that objects match when their cluster moves.
func match(
	before, after []*manifest.Object, oldNamespace, newNamespace string, visit func(old, now *manifest.Object),
) {
	id := func(o *manifest.Object, namespace string) manifest.ID {
		id := o.ID()
		if id.Namespace == namespace {
			id.Namespace = ""
		}
		return id
	}
	left := make(map[manifest.ID]*manifest.Object, len(before))
	for _, o := range before {
		left[id(o, oldNamespace)] = o
	}
	for _, o := range after {
		visit(left[id(o, newNamespace)], o)
		delete(left, id(o, newNamespace))
	}
	for _, o := range before {
		if left[id(o, oldNamespace)] != nil {
			visit(o, nil)
		}
	}
}
