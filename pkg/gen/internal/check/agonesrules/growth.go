package agonesrules

import (
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

// growthRules are about Fleets that a cluster accepts, and that never get the servers that they need.
func growthRules() []check.Rule {
	return []check.Rule{
		check.Refusal("autoscaler-stuck", "A Counter or List policy can add a server: a new one has free room, and fits "+
			"under maxCapacity. It is a warning where the Fleet keeps one server.",
			"correct the value", check.On(autoscalerCanGrow)),
		check.Warning("no-replicas", "Each Fleet, and each workload of a project, has replicas or an autoscaler.",
			"set replicas, or add an autoscaler", noReplicas),
		check.Warning("webhook-service", "An autoscaler's webhook or Wasm address leads to its Service, in the right "+
			"namespace and on the right port.", "set the Service's namespace", onPolicy(webhookService)),
	}
}

func autoscalerCanGrow(c *check.Run, a *agones.FleetAutoscaler) {
	o, _ := c.Find(agones.Group, "Fleet", a.Spec.FleetName)
	fleet, ok := check.ValueOf[agones.Fleet](o)
	if !ok {
		return
	}
	policyOf(a).each(func(p scalingPolicy) {
		if p.ByCapacity() == nil {
			return
		}
		switch s, noun := fleet.Sizings(p.Policy)[0], strings.ToLower(p.Type); {
		case !s.Known(): // the rule autoscaler-key reports these
		case s.Room() <= 0:
			c.At(p.block().To("key")).Fix("count what is in use, from 0, and not what is free").
				Say("a new server's %s %q is full from the start, so Agones never adds one for the buffer", noun, s.Key)
		case s.Capacity > s.Max:
			// Agones starts one server to reach a minimum, and never scales down to none.
			keepsOne := s.Min > 0 || fleet.Spec.Replicas != nil && *fleet.Spec.Replicas > 0
			c.At(p.block().To("maxCapacity")).ErrorIf(!keepsOne).
				Fix("raise maxCapacity, which is for the whole Fleet; or set the "+noun+"'s capacity, which defaults to 1000").
				Say("maxCapacity %d is below the %d of one server, so the Fleet never grows", s.Max, s.Capacity)
		}
	})
}

func noReplicas(c *check.Run) {
	o := c.Self
	if o.Kind != "Fleet" && (!o.Scalable() || o.Typed == nil) || c.AutoscalerOf(o.Identity()) != nil {
		return
	}
	// An autoscaler that still has the Fleet's name from before Kustomize renamed it is reported itself.
	former := o.Identity()
	former.Name = o.FormerName
	if former.Name != "" && c.AutoscalerOf(former) != nil {
		return
	}
	// In a project, replicas: 0 is how a fleet is drained.
	replicas := o.Node.Str("spec", "replicas")
	if replicas != "" && (replicas != "0" || c.Set.Generated) || c.Set.Elsewhere.Scales(o.Identity()) {
		return
	}
	switch at := c.At(check.Root("spec.replicas")); {
	case replicas == "0":
		at.Say("replicas is 0 and there is no autoscaler, so the Fleet has no servers")
	case o.Kind == "Fleet":
		at.Say("there is neither replicas nor an autoscaler, so the Fleet has no servers")
	default:
		at.Say("there is neither replicas nor an autoscaler, so the %s has one pod", o.Kind)
	}
}
