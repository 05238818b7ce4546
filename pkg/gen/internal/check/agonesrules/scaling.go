package agonesrules

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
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

const emptyPool = "so each release leaves no server Ready until the first new one has started"

// emptiedPool returns the load at which a rolling update leaves none of the Fleet's servers Ready.
// A canary does not count, because the matchmaker falls back on the stable fleet.
func emptiedPool(c *check.Run, f *agones.Fleet, policy *agones.Policy) (agones.Pool, bool) {
	if f.Labels[manifest.RoleLabel] == string(manifest.RoleCanary) {
		return agones.Pool{}, false
	}
	return f.EmptiedPool(policy, c.Cluster.Enabled(agones.RollingUpdateFix))
}

// ownPolicy returns the policy of the Fleet that is being checked, or nil if it has no autoscaler.
func ownPolicy(c *check.Run) *agones.Policy {
	autoscaler := c.AutoscalerOf(c.Self.Identity())
	if autoscaler == nil {
		return nil
	}
	if typed, ok := check.ValueOf[agones.FleetAutoscaler](autoscaler); ok {
		return &typed.Spec.Policy
	}
	return &agones.Policy{} // another kind of autoscaler, which tells nothing about the pool
}

func stepAgainstBuffer(c *check.Run, f *agones.Fleet) {
	policy := ownPolicy(c)
	if pool, found := emptiedPool(c, f, policy); found && policy != nil && pool.Step > pool.Ready {
		c.At(check.Root("spec.strategy.rollingUpdate.maxUnavailable")).
			Say("one step of an update may remove %d servers while %d are Ready", pool.Step, pool.Ready)
	}
}

// smallPool reports the emptied pools that neither stepAgainstBuffer nor bufferOfOne reports.
func smallPool(c *check.Run, f *agones.Fleet) {
	policy := ownPolicy(c)
	pool, found := emptiedPool(c, f, policy)
	switch {
	case !found:
	case policy == nil && pool.Ready == 1:
		c.At(check.Root("spec.replicas")).Fix("set replicas to two more than the matches that you expect at once").
			Say("the fleet has one server, %s", emptyPool)
	case policy == nil || pool.Ready > 1 && pool.Step == pool.Ready:
		c.At(check.Root("spec.strategy.rollingUpdate.maxUnavailable")).Fix(`lower maxUnavailable, to 1 or "25%"`).
			Say("one step of an update removes all %d Ready servers, %s", pool.Ready, emptyPool)
	}
}

// bufferOfOne reports a pool of one server at the autoscaler, where the remedy is.
func bufferOfOne(c *check.Run, p scalingPolicy) {
	owner, _ := c.Find(agones.Group, "Fleet", c.Self.Node.Str("spec", "fleetName"))
	fleet, ok := check.ValueOf[agones.Fleet](owner)
	if !ok || p.Type == "Chain" || p.Type == "Schedule" {
		return
	}
	if pool, found := emptiedPool(c, fleet, p.Policy); found && pool.Ready == 1 && pool.Step == 1 {
		c.At(p.block().To("bufferSize")).
			Fix("raise the buffer to two servers' worth, and the maximum above it; for a percentage, raise the minimum").
			Say("the buffer can be a single server, %s", emptyPool)
	}
}
