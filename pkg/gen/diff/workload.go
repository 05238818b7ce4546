package diff

import (
	"slices"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// fleet grades an edit to a Fleet. Only its template and its count touch servers.
func (p *pair) fleet(c *Change, old, now *manifest.Object, changed []field) {
	rolls := !sameAt(old, now, "spec", "template") &&
		manifest.TemplateDigest(old.Node) != manifest.TemplateDigest(now.Node)
	for _, f := range changed {
		if rolls || !f.under("spec", "template") {
			c.detail("%s", f)
		}
	}
	p.count(c, now)
	if !sameAt(old, now, "spec", "allocationOverflow") && p.old.serving(old) {
		c.callOut("allocationOverflow reaches only builds that start from now on; the running build keeps what it had")
	}
	switch {
	case !rolls || !p.old.serving(old) || !p.now.serving(now):
		if recreates(now) && !recreates(old) {
			c.callOut("under Recreate, each later change to the template removes every Ready server at once")
		}
	case p.now.index().forcedDrains[now.Name]:
		c.raise(EndsMatches)
		c.callOut("drain.force ends the matches that outlast the grace period")
	case recreates(now):
		c.raise(EmptiesPool)
		c.callOut("Recreate removes every Ready server at once; matches finish")
	case p.now.rollEmpties(now):
		c.raise(EmptiesPool)
		c.callOut("the first step removes every Ready server, until a new one has started; matches finish")
	default:
		c.raise(ReplacesServers)
		if len(c.Details) == 0 {
			c.detail("the template changes")
		}
	}
}

// service grades an edit to a Deployment or a Rollout, whose pods hold no match.
func (p *pair) service(c *Change, old, now *manifest.Object, changed []field) {
	restarts := false
	for _, f := range changed {
		c.detail("%s", f)
		restarts = restarts || f.under("spec", "template")
	}
	p.count(c, now)
	if restarts && recreates(now) {
		c.raise(EmptiesPool)
		c.callOut("Recreate stops every pod before a new one starts")
	} else if recreates(now) && !recreates(old) {
		c.callOut("under Recreate, each later change to the template stops every pod at once")
	}
}

// count grades what happens to a workload's size. gradeDisruptions grades a count that is dropped or added.
func (p *pair) count(c *Change, o *manifest.Object) {
	old, _ := p.old.workload(o)
	now, _ := p.now.workload(o)
	switch {
	case now.Draining() && !old.Draining():
		c.raise(EmptiesPool)
		if isFleet(o) {
			c.callOut("draining: Ready servers are removed, and matches finish")
		}
	case old.Draining() && !now.Draining():
		c.raise(Capacity)
	case old.Replicas != now.Replicas && !now.Autoscaled:
		c.raise(Capacity)
	}
	if old.Autoscaled && old.Replicas != manifest.NoReplicas && !now.Autoscaled {
		c.raise(Capacity)
		c.callOut("replicas now sets the size, once out/argocd is applied and its ignore rule is gone")
	}
}

// droppedFleet describes a Fleet that leaves git. gradeDisruptions grades one that was not draining.
func (p *pair) droppedFleet(c *Change, old *manifest.Object) {
	c.detail("removed")
	if renamed := p.renamed(old); renamed != "" {
		c.callOut("%s, which is a new Fleet with none of its servers", renamed)
	}
	if p.old.draining(old) {
		c.callOut("Argo CD leaves it on the cluster: delete it once this is merged and its last match is over")
		c.Command = "fleetgen cleanup --region " + p.old.Region
	}
}

// renamed says which new Fleet takes a dropped one's place: one with the same template,
// or else the only new one if only one is dropped. It returns "" if there is none.
func (p *pair) renamed(old *manifest.Object) string {
	if p.now == nil {
		return ""
	}
	added := p.now.fleetsNotIn(p.old)
	for _, o := range added {
		if manifest.TemplateDigest(o.Node) == manifest.TemplateDigest(old.Node) {
			return "renamed to " + o.Name
		}
	}
	if len(added) == 1 && len(p.old.fleetsNotIn(p.now)) == 1 {
		return "perhaps renamed to " + added[0].Name
	}
	return ""
}

func (t *Target) fleetsNotIn(other *Target) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(t.Objects), func(o *manifest.Object) bool {
		return !isFleet(o) || other.index().objects[o.String()] != nil
	})
}

func recreates(o *manifest.Object) bool { return o.Node.Str("spec", "strategy", "type") == "Recreate" }

func sameAt(a, b *manifest.Object, path ...string) bool {
	return tree.Equal(a.Node.Get(path...), b.Node.Get(path...))
}

// rollEmpties reports whether the first step of a rolling update can remove all of a Fleet's Ready servers.
// A canary does not count, because the matchmaker falls back on the stable fleet.
func (t *Target) rollEmpties(o *manifest.Object) bool {
	if o.Role == manifest.RoleCanary {
		return false
	}
	// What does not decode is left at zero, and validate reports it.
	var fleet agones.Fleet
	tree.Decode(o.Node, &fleet)
	var policy *agones.Policy
	if autoscaler := t.index().autoscalers[o.Name]; autoscaler != nil {
		policy = &agones.Policy{}
		tree.Decode(autoscaler.Node.Get("spec", "policy"), policy)
	}
	_, emptied := fleet.EmptiedPool(policy, true)
	return emptied
}
