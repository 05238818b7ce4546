package diff

import (
	"cmp"
	"strings"

	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/manifest"
)

// pair is one cluster before and after. One of the two is nil where it comes or goes.
type pair struct {
	old, now *Target
	// moved is true where the server or the namespace differs.
	moved       bool
	disruptions []disruption.Edit
}

func (p *pair) compare() []*Change {
	if p.old != nil && p.old.unreadable {
		return p.gradeDisruptions(p.assumeReplaced())
	}
	old, now := cmp.Or(p.old, &Target{}), cmp.Or(p.now, &Target{})
	var changes []*Change
	var hooks [][2]*manifest.Object
	filter := &hookFilter{pair: p, fleets: map[string]*manifest.Object{}, touched: map[string]bool{}}
	match(old.Objects, now.Objects, old.Namespace, now.Namespace, func(a, b *manifest.Object) {
		if o := cmp.Or(b, a); isHook(o) || o.Role.InRelease() {
			hooks = append(hooks, [2]*manifest.Object{a, b})
			return
		}
		changes = append(changes, p.object(a, b))
		filter.note(a, b)
	})
	for _, hook := range hooks {
		if !filter.follows(hook[0], hook[1]) {
			changes = append(changes, p.object(hook[0], hook[1]))
		}
	}
	return p.gradeDisruptions(changes)
}

func (p *pair) object(old, now *manifest.Object) *Change {
	c := newChange(cmp.Or(now, old))
	switch {
	case old == nil && otherVersion(now, p.old, p.now) != nil:
		describeConfig(c, otherVersion(now, p.old, p.now), now)
	case now == nil && otherVersion(old, p.now, p.old) != nil: // the new version has the entry
	case old == nil:
		p.added(c, now)
	case now == nil:
		p.removed(c, old)
	case p.moved:
		p.relocated(c, old)
	default:
		p.edited(c, old, now)
	}
	return c
}

func (p *pair) edited(c *Change, old, now *manifest.Object) {
	changed := fields(old, now)
	switch {
	case isFleet(now):
		p.fleet(c, old, now, changed)
	case isService(now):
		p.service(c, old, now, changed)
	default:
		for _, f := range changed {
			c.detail("%s", f)
			if isAutoscaler(now) && f.under("spec") {
				c.raise(Capacity)
			}
		}
		p.editedResource(c, now, changed)
		if now.Kind == "GameServer" && !sameAt(old, now, "spec") {
			c.callOut("Agones does not update the pod of a GameServer, so the running server keeps its old build and " +
				"settings; delete the GameServer when nobody plays on it, and Argo CD creates it again")
		}
	}
	callOutImmutable(c, old, now, changed)
}

func (p *pair) added(c *Change, o *manifest.Object) {
	c.detail("added")
	callOutFailover(c, o, "now")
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
		c.detail("leaves git, and stays on the cluster until `fleetgen cleanup` deletes it")
		return
	}
	c.detail("removed")
	p.removedResource(c, o)
	callOutFailover(c, o, "no longer")
	switch {
	case isHook(o), isProtected(o):
	case isAutoscaler(o), isService(o):
		c.raise(Capacity)
	case o.Kind == "Namespace" && o.Name == p.old.Namespace:
		c.raise(EndsMatches)
		c.callOut("pruning the namespace deletes every server in it, and their matches")
	case o.RunsServers():
		c.raise(EndsMatches)
		c.callOut("pruning the server ends its match")
	}
}

// callOutFailover describes an allocation policy that fleetgen has named REGION.CLUSTER.
func callOutFailover(c *Change, o *manifest.Object, when string) {
	if region, cluster, named := strings.Cut(o.Name, "."); named && o.Kind == "GameServerAllocationPolicy" {
		c.callOut("allocations %s go to cluster %s of %s", when, cluster, region)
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

// assumeReplaced is for a cluster whose old objects are unknown. It assumes that every Fleet gets a new template.
func (p *pair) assumeReplaced() []*Change {
	var changes []*Change
	for _, o := range cmp.Or(p.now, &Target{}).Objects {
		if isFleet(o) {
			c := newChange(o)
			c.raise(ReplacesServers)
			c.callOut("its folder in out/ does not build, so any of it may have changed")
			changes = append(changes, c)
		}
	}
	return changes
}

// gradeDisruptions grades the edits that generate refuses.
func (p *pair) gradeDisruptions(changes []*Change) []*Change {
	byObject, done := map[[2]string]*Change{}, map[*Change]bool{}
	for _, c := range changes {
		byObject[[2]string{c.Kind, c.Name}] = c
	}
	for _, d := range p.disruptions {
		key := [2]string{d.Kind, d.Name}
		if byObject[key] == nil {
			byObject[key] = &Change{Kind: d.Kind, Name: d.Name, Impact: None}
			changes = append(changes, byObject[key])
		}
		c := byObject[key]
		if done[c] {
			continue
		}
		done[c] = true
		switch d.Cause {
		case disruption.DroppedFleet:
			c.raise(EndsMatches)
			c.callOut("dropped without draining: the old Fleet runs on unmanaged, and deleting it ends its matches")
			c.Command = ""
		case disruption.DroppedReplicas:
			c.raise(EmptiesPool)
			c.callOut("dropping replicas unsets the count until the autoscaler next runs; " +
				"keep it, or hand it over just before the merge")
			c.Command = disruption.HandoverCommand(d.Workload, cmp.Or(p.now, p.old).Context, p.old.ServerSide)
		case disruption.AddedReplicas:
			c.raise(EmptiesPool)
			c.callOut("adding replicas resets the live count, unless Argo CD has the ignore rule before this is pushed")
		}
	}
	return changes
}
