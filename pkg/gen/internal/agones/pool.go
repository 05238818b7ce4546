package agones

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// RollingUpdateFix is the feature gate that makes a percentage in maxUnavailable a share of the Ready servers.
// Without it, the percentage is a share of the whole fleet.
const RollingUpdateFix = "RollingUpdateFix"

// Pool is a fleet at some level of load, and the first step of a rolling update there.
type Pool struct {
	// Ready is how many of the fleet's Size servers wait for a match.
	Ready, Size int64
	// Step is how many Ready servers Agones removes before any server of the new build is up.
	Step int64
}

// EmptiedPool returns a level of load at which a rolling update removes every Ready server, if there is one.
// The policy is nil for a fleet of a fixed size. One that asks a webhook or a module tells nothing.
func (f *Fleet) EmptiedPool(policy *Policy, rollingUpdateFix bool) (Pool, bool) {
	if f.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return Pool{}, false
	}
	var pools []Pool
	if policy != nil {
		for _, leaf := range policy.Leaves() {
			pools = append(pools, f.pools(leaf)...)
		}
	} else if size := f.Spec.Replicas; size != nil {
		pools = []Pool{{Ready: int64(*size), Size: int64(*size)}}
	}
	given := cmp.Or(f.Spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{}).MaxUnavailable
	step := cmp.Or(given, new(intstr.FromString(DefaultRolloutStep)))
	for _, pool := range pools {
		whole := pool.Size
		if rollingUpdateFix {
			whole = pool.Ready
		}
		pool.Step = max(1, amount(*step, whole, false))
		if pool.Ready > 0 && pool.Step >= pool.Ready {
			return pool, true
		}
	}
	return Pool{}, false
}

// pools returns the fleet as a policy keeps it: when the buffer has just begun to matter, and at the ceiling.
func (f *Fleet) pools(p Policy) []Pool {
	var buffer intstr.IntOrString
	var floor, ceiling, perServer int64
	switch server := f.Spec.Template.Spec; {
	case p.Type == "Buffer" && p.Buffer != nil:
		buffer, floor, ceiling = p.Buffer.BufferSize, int64(p.Buffer.MinReplicas), int64(p.Buffer.MaxReplicas)
		perServer = 1
	case p.Type == "Counter" && p.Counter != nil:
		buffer, floor, ceiling = p.Counter.BufferSize, p.Counter.MinCapacity, p.Counter.MaxCapacity
		if counter, found := server.Counters[p.Counter.Key]; found {
			perServer = Capacity(counter.Capacity)
		}
	case p.Type == "List" && p.List != nil:
		buffer, floor, ceiling = p.List.BufferSize, p.List.MinCapacity, p.List.MaxCapacity
		if list, found := server.Lists[p.List.Key]; found {
			perServer = Capacity(list.Capacity)
		}
	}
	if perServer <= 0 {
		return nil
	}
	if floor == ceiling {
		return []Pool{{Ready: ceiling / perServer, Size: ceiling / perServer}}
	}
	var pools []Pool
	for _, total := range []int64{floor, ceiling} {
		ready := (amount(buffer, total, true) + perServer - 1) / perServer
		pools = append(pools, Pool{Ready: ready, Size: max(ready, total/perServer)})
	}
	return pools
}

// amount turns a count, or a percentage of whole, into a count. A malformed percentage gives 0.
func amount(size intstr.IntOrString, whole int64, roundUp bool) int64 {
	count, _ := intstr.GetScaledValueFromIntOrPercent(&size, int(whole), roundUp)
	return int64(count)
}
