package agonesrules

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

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
