package agonesrules

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

func scalingRules() []check.Rule {
	return []check.Rule{
		check.Refusal("autoscaler-key",
			"A Counter or List policy names a counter or list that its Fleet has, with room in it.",
			"add it to the Fleet's template", check.On(autoscalerKeys)),
		check.Warning("two-autoscalers", "No workload has two autoscalers, which would undo each other.", "keep one of them",
			twoAutoscalers),
		check.Warning("static-port",
			"No Fleet of several servers has a Static port, since a node has room for only one of them.",
			"use portPolicy: Dynamic", check.On(staticPorts)),
		check.Warning("step-exceeds-buffer",
			"One step of a rolling update cannot take more servers than the autoscaler keeps Ready.",
			`set maxUnavailable to a count below the buffer, or to "25%"`, check.On(stepAgainstBuffer)),
		check.Warning("small-pool",
			"A Fleet keeps more servers Ready than one step of a rolling update removes. Agones removes at least one "+
				"before the first new one is up.",
			"keep at least two servers Ready, and keep maxUnavailable below their number",
			check.On(smallPool), onPolicy(bufferOfOne)),
	}
}

func autoscalerKeys(c *check.Run, a *agones.FleetAutoscaler) {
	fleet, ok := check.ValueOf[agones.Fleet](c.Refer(agones.Group, "Fleet", a.Spec.FleetName,
		check.Root("spec.fleetName")))
	if !ok {
		return
	}
	policyOf(a).each(func(p scalingPolicy) {
		if p.ByCapacity() == nil {
			return
		}
		key, noun, keys := p.ByCapacity().Key, strings.ToLower(p.Type), keysOf(&fleet.Spec.Template.Spec, p.Type)
		if !slices.Contains(keys, key) {
			c.At(p.block().To("key")).Fix(diag.Suggest(key, keys)).
				Say("the Fleet has no %s %q, so the autoscaler never scales", noun, key)
		} else if fleet.Sizings(p.Policy)[0].Capacity == 0 {
			c.At(p.block().To("key")).Fix("give it a capacity").
				Say("the Fleet's %s %q has capacity 0, so no number of servers makes room", noun, key)
		}
	})
}

func twoAutoscalers(c *check.Run) {
	target, ok := c.Self.Scaled()
	if !ok {
		return
	}
	if first := c.AutoscalerOf(target); first != c.Self && first.Identity() != c.Self.Identity() {
		c.At(check.Root("spec")).Say("%s scales the same %s", first, target.Kind)
	}
}

func staticPorts(c *check.Run, f *agones.Fleet) {
	s := c.Self.Pod.Server
	i := slices.IndexFunc(s.Ports, func(port agones.GameServerPort) bool { return port.PortPolicy == agones.Static })
	if i >= 0 && (f.Spec.Replicas != nil && *f.Spec.Replicas > 1 || c.AutoscalerOf(c.Self.Identity()) != nil) {
		c.At(s.PortAt(i, "portPolicy"), s.PortAt(i, "hostPort")).
			Say("a Static port fits one server on each node, and the rest stay Starting")
	}
}
