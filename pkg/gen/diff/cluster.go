package diff

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// pair is one cluster before and after. One of the two is nil where it comes or goes.
type pair struct {
	old, now *Target
	// moved is true where the server or the namespace differs.
	moved       bool
	disruptions []Disruption
}

func (p *pair) compare() []*Change {
	if p.old != nil && p.old.Unreadable {
		return p.disrupt(p.guess())
	}
	old, now := cmp.Or(p.old, &Target{}), cmp.Or(p.now, &Target{})
	var changes []*Change
	var hooks [][2]*manifest.Object
	// A fleet is touched where the spec of its Fleet or its autoscaler changes, if only in spelling.
	touched := map[string]bool{}
	match(old.Objects, now.Objects, old.Namespace, now.Namespace, func(a, b *manifest.Object) {
		o := cmp.Or(b, a)
		if o.Annotation(argocd.HookAnnotation) != "" {
			hooks = append(hooks, [2]*manifest.Object{a, b})
			return
		}
		changes = append(changes, p.object(a, b))
		switch {
		case a != nil && b != nil && tree.Equal(a.Node.Get("spec"), b.Node.Get("spec")):
		case isFleet(o):
			touched[o.Name] = true
		case o.Kind == "FleetAutoscaler":
			touched[o.Node.Str("spec", "fleetName")] = true
		}
	})
	for _, hook := range hooks {
		if !p.follows(hook[0], hook[1], touched) {
			changes = append(changes, p.object(hook[0], hook[1]))
		}
	}
	return p.disrupt(changes)
}

func (p *pair) object(old, now *manifest.Object) *Change {
	c := about(cmp.Or(now, old))
	switch {
	case old == nil && p.earlierVersion(now) != nil:
		describeConfig(c, p.earlierVersion(now), now)
	case now == nil && p.laterVersion(old) != nil:
	case old == nil:
		p.added(c, now)
	case now == nil:
		p.removed(c, old)
	case p.moved:
		p.relocated(c, old)
	case old == now:
	case isFleet(now):
		p.fleet(c, old, now)
	case isService(now):
		p.service(c, old, now)
	default:
		for _, f := range fields(old, now) {
			if c.detail("%s", f); isAutoscaler(now) && f.under("spec") {
				c.raise(Capacity)
			}
		}
	}
	return c
}

func (p *pair) added(c *Change, o *manifest.Object) {
	c.detail("added")
	if isAutoscaler(o) || (isFleet(o) || isService(o)) && !p.now.draining(o) {
		c.raise(Capacity)
	}
}

func (p *pair) removed(c *Change, o *manifest.Object) {
	if isFleet(o) {
		p.droppedFleet(c, o)
		return
	}
	if p.now == nil {
		c.detail("leaves git, and stays on the cluster until it is deleted by hand")
		return
	}
	c.detail("removed")
	kept := o.Annotation(argocd.HookAnnotation) != "" || strings.Contains(o.Annotation(argocd.SyncOptionsAnnotation), argocd.NoPrune)
	switch {
	case kept:
	case isAutoscaler(o), isService(o):
		c.raise(Capacity)
	case o.Kind == "Namespace" && o.Name == p.old.Namespace:
		c.raise(EndsMatches)
		c.callOut("pruning the namespace deletes every server in it, and their matches")
	case o.Kind == "GameServer" && o.GroupKind().Group == agones.Group:
		c.raise(EndsMatches)
		c.callOut("pruning the server ends its match")
	}
}

// relocated reports only the workloads of a cluster that moves. Its Application says the rest.
func (p *pair) relocated(c *Change, o *manifest.Object) {
	if !isFleet(o) && !isService(o) {
		return
	}
	if p.old.Namespace != p.now.Namespace {
		c.detail("moves from namespace %s to %s", p.old.Namespace, p.now.Namespace)
	}
	if manifest.CanonicalServer(p.old.Server) != manifest.CanonicalServer(p.now.Server) {
		c.detail("moves from server %s to %s", p.old.Server, p.now.Server)
	}
	if !p.now.draining(o) {
		c.raise(Capacity)
	}
}

// guess assumes the worst that an edit in place can do, where the old objects are unknown.
func (p *pair) guess() []*Change {
	var changes []*Change
	for _, o := range cmp.Or(p.now, &Target{}).Objects {
		if isFleet(o) {
			c := about(o)
			c.raise(ReplacesServers)
			c.callOut("its folder in out/ does not build, so any of it may have changed")
			changes = append(changes, c)
		}
	}
	return changes
}

// disrupt grades the edits that generate refuses.
func (p *pair) disrupt(changes []*Change) []*Change {
	done := map[[2]string]bool{}
	for _, d := range p.disruptions {
		if done[[2]string{d.Kind, d.Name}] {
			continue
		}
		done[[2]string{d.Kind, d.Name}] = true
		i := slices.IndexFunc(changes, func(c *Change) bool { return c.Kind == d.Kind && c.Name == d.Name })
		if i < 0 {
			i, changes = len(changes), append(changes, &Change{Kind: d.Kind, Name: d.Name, Impact: None})
		}
		c := changes[i]
		if c.raise(d.Impact); d.Impact == EndsMatches {
			c.callOut("dropped without draining: the old Fleet runs on unmanaged, and deleting it ends its matches")
			c.Command = ""
		} else {
			c.callOut("dropping replicas unsets the count until the autoscaler next runs; keep it, or hand it over just before the merge")
			c.Command = HandoverCommand(d.Workload, p.old.ServerSide)
		}
	}
	return changes
}

// follows reports whether a hook changes only because its fleet or its cluster does.
func (p *pair) follows(old, now *manifest.Object, touched map[string]bool) bool {
	if p.old == nil || p.now == nil || p.moved {
		return true
	}
	hook := cmp.Or(now, old)
	var owner *manifest.Object
	for _, o := range slices.Concat(p.old.Objects, p.now.Objects) {
		// A long name is cut short to make room for the hook's suffix.
		const kept = 40
		named := strings.HasPrefix(hook.Name, o.Name+"-") || len(o.Name) > kept && strings.HasPrefix(hook.Name, o.Name[:kept])
		if isFleet(o) && named && (owner == nil || len(o.Name) > len(owner.Name)) {
			owner = o
		}
	}
	switch {
	case owner == nil:
		return false
	case old != nil && now != nil:
		return touched[owner.Name]
	}
	return p.old.serving(owner) != p.now.serving(owner)
}

// workload finds the target's own record of a Fleet, Deployment or Rollout of that name.
func (t *Target) workload(o *manifest.Object) (w manifest.Workload, found bool) {
	for _, w := range t.Workloads() {
		if w.Kind == o.Kind && w.Name == o.Name {
			return w, true
		}
	}
	return w, false
}

func (t *Target) draining(o *manifest.Object) bool {
	w, found := t.workload(o)
	return found && w.Draining()
}

func (t *Target) serving(o *manifest.Object) bool {
	w, found := t.workload(o)
	return found && !w.Draining()
}

func isFleet(o *manifest.Object) bool {
	return o.Kind == "Fleet" && o.GroupKind().Group == agones.Group
}

func isService(o *manifest.Object) bool { return o.Kind == "Deployment" || o.Kind == "Rollout" }

func isAutoscaler(o *manifest.Object) bool {
	return o.Kind == "FleetAutoscaler" || o.Kind == "HorizontalPodAutoscaler"
}
