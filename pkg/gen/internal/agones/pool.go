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
	for _, s := range f.Sizings(policy) {
		// The pool is smallest when the buffer has just begun to matter, and the step is largest at the ceiling.
		if floor, ceiling := s.Floor(), s.Ceiling(); floor == ceiling {
			pools = append(pools, Pool{Ready: floor, Size: floor})
		} else {
			pools = append(pools, Pool{Ready: s.Spare(floor), Size: floor}, Pool{Ready: s.Spare(ceiling), Size: ceiling})
		}
	}
	given := cmp.Or(f.Spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{}).MaxUnavailable
	step := cmp.Or(given, new(intstr.FromString(DefaultRolloutStep)))
	for _, pool := range pools {
		whole := pool.Size
		if rollingUpdateFix {
			whole = pool.Ready
		}
		pool.Step = max(1, scaled(*step, whole, false))
		if pool.Ready > 0 && pool.Step >= pool.Ready {
			return pool, true
		}
	}
	return Pool{}, false
}

// Surge returns how many servers a rolling update adds to a Fleet of that size.
func (f *Fleet) Surge(size int64) int64 {
	if f.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return 0
	}
	given := cmp.Or(f.Spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{}).MaxSurge
	return min(scaled(*cmp.Or(given, new(intstr.FromString(DefaultRolloutStep))), size, true), size)
}
