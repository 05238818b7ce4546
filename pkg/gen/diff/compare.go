package diff

import (
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
)

// Side is one generation of out/.
type Side struct {
	// Argo holds the objects of out/argocd, and the Applications that its ApplicationSets make.
	Argo    []*manifest.Object
	Targets []Target
	// Recorded are the workloads that generate would compare with, which a hand edit of out/ does not change.
	Recorded []manifest.Workload
}

// Target is what one cluster runs.
type Target struct {
	manifest.Target
	// Unreadable is true where the folder does not build, so that Objects is unknown.
	Unreadable bool
	// ServerSide is true where Argo CD syncs it by server-side apply.
	ServerSide bool

	indexed *targetIndex
}

func (s Side) workloads() []manifest.Workload {
	workloads := slices.Clone(s.Recorded)
	for _, t := range s.Targets {
		workloads = append(workloads, t.Workloads()...)
	}
	return workloads
}

// Compare lists what changes from one side to the other, the worst first.
func Compare(before, after Side) []Change {
	disruptions := map[[2]string][]Disruption{}
	for _, d := range Disruptions(before.workloads(), after.workloads()) {
		cluster := [2]string{d.Region, d.Cluster}
		disruptions[cluster] = append(disruptions[cluster], d)
	}
	var changes []*Change
	clusters := map[string][]string{}
	for _, p := range pairTargets(before.Targets, after.Targets) {
		at := p.now
		if at == nil {
			at = p.old
		}
		if p.old != nil {
			p.disruptions = disruptions[[2]string{p.old.Region, p.old.Cluster}]
		}
		clusters[at.Region] = append(clusters[at.Region], at.Cluster)
		slices.Sort(clusters[at.Region])
		for _, c := range p.compare() {
			c.Region, c.Clusters = at.Region, []string{at.Cluster}
			changes = append(changes, c)
		}
	}
	return fold(append(changes, compareArgo(before, after)...), clusters)
}

// pairTargets matches clusters by where they sync to, since the same objects run there
// whatever the cluster is called. Those left over that keep their name have moved.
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
