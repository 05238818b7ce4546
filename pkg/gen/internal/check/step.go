package check

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

const emptyPool = "so each release leaves no server Ready until the first new one has started"

// emptiedPool returns the load at which a rolling update leaves none of the Fleet's servers Ready.
// A canary does not count, because the matchmaker falls back on the stable fleet.
func (c *check) emptiedPool(f *agones.Fleet, policy *agones.Policy) (agones.Pool, bool) {
	if f.Labels[manifest.RoleLabel] == string(manifest.RoleCanary) {
		return agones.Pool{}, false
	}
	return f.EmptiedPool(policy, c.cluster.enabled(agones.RollingUpdateFix))
}

// ownPolicy returns the policy of the Fleet that is being checked, or nil if it has no autoscaler.
func (c *check) ownPolicy() *agones.Policy {
	autoscaler := c.autoscalerOf(c.self.id())
	if autoscaler == nil {
		return nil
	}
	if typed, ok := valueOf[agones.FleetAutoscaler](autoscaler); ok {
		return &typed.Spec.Policy
	}
	return &agones.Policy{} // another kind of autoscaler, which tells nothing about the pool
}

func stepAgainstBuffer(c *check, f *agones.Fleet) {
	policy := c.ownPolicy()
	if pool, found := c.emptiedPool(f, policy); found && policy != nil && pool.Step > pool.Ready {
		c.at(root("spec.strategy.rollingUpdate.maxUnavailable")).
			say("one step of an update may remove %d servers while %d are Ready", pool.Step, pool.Ready)
	}
}

// smallPool reports the emptied pools that neither stepAgainstBuffer nor bufferOfOne reports.
func smallPool(c *check, f *agones.Fleet) {
	policy := c.ownPolicy()
	pool, found := c.emptiedPool(f, policy)
	switch {
	case !found:
	case policy == nil && pool.Ready == 1:
		c.at(root("spec.replicas")).fix("set replicas to two more than the matches that you expect at once").
			say("the fleet has one server, %s", emptyPool)
	case policy == nil || pool.Ready > 1 && pool.Step == pool.Ready:
		c.at(root("spec.strategy.rollingUpdate.maxUnavailable")).fix(`lower maxUnavailable, to 1 or "25%"`).
			say("one step of an update removes all %d Ready servers, %s", pool.Ready, emptyPool)
	}
}

// bufferOfOne reports a pool of one server at the autoscaler, where the remedy is.
func bufferOfOne(c *check, p scalingPolicy) {
	owner, _ := c.find(agones.Group, "Fleet", c.self.Node.Str("spec", "fleetName"))
	fleet, ok := valueOf[agones.Fleet](owner)
	if !ok || p.Type == "Chain" || p.Type == "Schedule" {
		return
	}
	if pool, found := c.emptiedPool(fleet, p.Policy); found && pool.Ready == 1 && pool.Step == 1 {
		c.at(p.block().to("bufferSize")).
			fix("raise the buffer to two servers' worth, and the maximum above it; for a percentage, raise the minimum").
			say("the buffer can be a single server, %s", emptyPool)
	}
}
