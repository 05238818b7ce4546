package workload

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleDrainBlocked = diag.Rule{
	ID: "drain-blocked", Severity: diag.Error,
	Purpose: "Whatever is draining really goes to no servers: Argo CD applies its count of 0, and no autoscaler is left.",
	Remedy:  "remove this where the fleet drains",
}

// checkDrains reports whatever would keep servers running in a fleet or a cluster that is draining.
func (c *cluster) checkDrains() {
	whole := c.Cluster.State == model.Draining
	draining := map[string]bool{}
	for _, f := range c.Cluster.Fleets {
		if f.State == model.Draining {
			draining[f.Name] = true
			c.checkAutoscalerIsPruned(f)
		}
	}
	for _, o := range c.Objects {
		switch {
		case o.Typed == nil && o.Kind == "FleetAutoscaler" && (whole || draining[o.Node.Str("spec", "fleetName")]):
			n, _ := o.Origin(tree.Path{"spec", "fleetName"})
			c.Advise(ruleDrainBlocked, n, "this autoscaler would keep starting servers in a fleet that is draining",
				"where the fleet drains, set this entry of objects to null")
		case !o.RunsServers() || !whole && !draining[o.Name]:
		case o.Typed == nil && o.Kind != "GameServer" && o.Node.Str("spec", "replicas") != "0":
			n, _ := o.Origin(tree.Path{"spec", "replicas"})
			c.Advise(ruleDrainBlocked, n, "a drain does not change a "+o.Kind+" under objects, so its servers would run on",
				"set its spec.replicas to 0 for the cluster that drains, or move it to fleets")
		case o.Kind == "Fleet":
			c.checkCountIsApplied(o)
		}
	}
}

func (c *cluster) checkCountIsApplied(fleet *manifest.Object) {
	for i, rule := range c.Cluster.ArgoCD.IgnoreDifferences {
		if manifest.IgnoresReplicas(rule, fleet) {
			n, _ := c.Cluster.Source.Nearest(tree.Path{"argocd", "ignoreDifferences"}.At(i))
			c.Advise(ruleDrainBlocked, n, "this rule hides replicas: 0 from Argo CD, so Fleet "+fleet.Name+" would not drain",
				"remove the rule; fleetgen adds its own for each fleet that has both replicas and an autoscaler")
		}
	}
}

func (c *cluster) checkAutoscalerIsPruned(f *model.Fleet) {
	if !f.Source.Has("autoscaler") {
		return
	}
	options := slices.Clone(c.Cluster.Source.Get("argocd", "syncOptions").Children())
	for _, n := range append(options, f.Source.Get("autoscaler", "annotations", argocd.SyncOptionsAnnotation)) {
		if argocd.HasOption(n.Str(), argocd.NoPrune) {
			c.Report(ruleDrainBlocked, n, "with "+argocd.NoPrune+" the autoscaler stays, so Fleet "+f.Name+" would not drain")
		}
	}
}
