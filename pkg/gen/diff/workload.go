package diff

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// fleet grades an edit to a Fleet. Only its template and its count touch servers.
func (p *pair) fleet(c *Change, old, now *manifest.Object) {
	rolls := manifest.TemplateDigest(old.Node) != manifest.TemplateDigest(now.Node)
	for _, f := range fields(old, now) {
		if rolls || !f.under("spec", "template") {
			c.detail("%s", f)
		}
	}
	p.count(c, now)
	switch {
	case !rolls || !p.old.serving(old) || !p.now.serving(now):
		if recreates(now) && !recreates(old) {
			c.callOut("under Recreate, each later change to the template removes every Ready server at once")
		}
	case p.now.forcesDrain(now):
		c.raise(EndsMatches)
		c.callOut("drain.force ends the matches that outlast the grace period")
	case recreates(now):
		c.raise(EmptiesPool)
		c.callOut("Recreate removes every Ready server at once; matches finish")
	case p.now.rollEmpties(now):
		c.raise(EmptiesPool)
		c.callOut("the first step removes every Ready server, until a new one has started; matches finish")
	default:
		if c.raise(ReplacesServers); c.empty() {
			c.detail("the template changes")
		}
	}
}

// service grades an edit to a Deployment or a Rollout, whose pods hold no match.
func (p *pair) service(c *Change, old, now *manifest.Object) {
	restarts := false
	for _, f := range fields(old, now) {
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
	if !tree.Equal(old.Node.Get("spec", "selector"), now.Node.Get("spec", "selector")) {
		c.callOut("a selector cannot change in place, so the sync fails until the old %s is deleted", now.Kind)
	}
}

// count grades what happens to a workload's size. A dropped count is a Disruption.
func (p *pair) count(c *Change, o *manifest.Object) {
	old, _ := p.old.workload(o)
	now, _ := p.now.workload(o)
	switch {
	case now.Draining() && !old.Draining():
		if c.raise(EmptiesPool); isFleet(o) {
			c.callOut("draining: Ready servers are removed, and matches finish")
		}
	case old.Draining() && !now.Draining():
		c.raise(Capacity)
	case old.Replicas == now.Replicas:
	case !now.Autoscaled:
		c.raise(Capacity)
	case old.Replicas == manifest.NoReplicas:
		c.callOut("apply out/argocd before this syncs: without its ignore rule, the sync resets the live count")
	}
	if old.Autoscaled && old.Replicas != manifest.NoReplicas && !now.Autoscaled {
		c.raise(Capacity)
		c.callOut("replicas now sets the size, once out/argocd is applied and its ignore rule is gone")
	}
}

// droppedFleet describes a Fleet that leaves git. If it was not draining, it is a Disruption too.
func (p *pair) droppedFleet(c *Change, old *manifest.Object) {
	c.detail("removed")
	if renamed := p.renamed(old); renamed != "" {
		c.callOut("%s, which is a new Fleet with none of its servers", renamed)
	}
	if p.old.draining(old) {
		c.callOut("Argo CD leaves it on the cluster: delete it once its last match is over")
		c.Command = "kubectl -n " + p.old.Namespace + " delete fleets.agones.dev " + old.Name
	}
}

// renamed names the new Fleet that takes a dropped one's place: one with its
// template, or else the only one to come where only one goes. It returns "" if there is none.
func (p *pair) renamed(old *manifest.Object) string {
	if p.now == nil {
		return ""
	}
	come, gone := p.now.fleetsNotIn(p.old), p.old.fleetsNotIn(p.now)
	if i := slices.IndexFunc(come, func(o *manifest.Object) bool {
		return manifest.TemplateDigest(o.Node) == manifest.TemplateDigest(old.Node)
	}); i >= 0 {
		return "renamed to " + come[i].Name
	}
	if len(come) == 1 && len(gone) == 1 {
		return "perhaps renamed to " + come[0].Name
	}
	return ""
}

func (t *Target) fleetsNotIn(other *Target) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(t.Objects), func(o *manifest.Object) bool {
		return !isFleet(o) || slices.ContainsFunc(other.Objects, func(f *manifest.Object) bool { return isFleet(f) && f.Name == o.Name })
	})
}

// forcesDrain reports whether a sync runs `hook drain --force` for the Fleet.
func (t *Target) forcesDrain(fleet *manifest.Object) bool {
	return slices.ContainsFunc(t.Objects, func(o *manifest.Object) bool {
		args := o.Node.Get("spec", "template", "spec", "containers", "0", "args").Children()
		has := func(arg string) bool {
			return slices.ContainsFunc(args, func(n *tree.Node) bool { return n.Text == arg })
		}
		return o.Annotation(argocd.HookAnnotation) != "" && has("drain") && has("--force") && has("--fleet="+fleet.Name)
	})
}

func recreates(o *manifest.Object) bool { return o.Node.Str("spec", "strategy", "type") == "Recreate" }
