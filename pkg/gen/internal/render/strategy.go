package render

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/model"
)

// strategy is always written whole: Agones fills it in on create only, and refuses half of one later.
func strategy(f *model.Fleet) appsv1.DeploymentStrategy {
	if f.Strategy.Type == appsv1.RecreateDeploymentStrategyType && f.Strategy.RollingUpdate == nil {
		return f.Strategy
	}
	surge, unavailable := intstr.FromString(agones.DefaultRolloutStep), intstr.FromInt32(1)
	if step, known := rolloutStep(f); known {
		surge, unavailable = step, step
	}
	given := cmp.Or(f.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	return appsv1.DeploymentStrategy{
		Type: cmp.Or(f.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType),
		RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge:       cmp.Or(given.MaxSurge, &surge),
			MaxUnavailable: cmp.Or(given.MaxUnavailable, &unavailable),
		},
	}
}

// rolloutStep is a quarter of the smallest buffer that the autoscaler ever keeps.
// Agones's own 25% is of the whole fleet, which at peak is more than all its Ready servers.
func rolloutStep(f *model.Fleet) (step intstr.IntOrString, known bool) {
	if f.Autoscaler == nil {
		return step, false
	}
	servers, percent, onlyShares := int64(math.MaxInt32), int64(99), true
	for _, policy := range f.Autoscaler.Compiled().Leaves() {
		size, floor, perServer := bufferOf(f, policy)
		if perServer <= 0 {
			return step, false
		}
		if share, err := strconv.ParseInt(strings.TrimSuffix(size.StrVal, "%"), 10, 32); err == nil {
			percent, servers = min(percent, share), min(servers, floor*share/100/perServer)
		} else {
			onlyShares, servers = false, min(servers, int64(size.IntVal)/perServer)
		}
	}
	if onlyShares {
		return intstr.FromString(strconv.FormatInt(max(1, percent/4), 10) + "%"), true
	}
	return intstr.FromInt32(int32(max(1, servers/4))), true //nolint:gosec // servers starts at MaxInt32 and only falls
}

// bufferOf returns a policy's buffer and minimum, and how much of either one server provides.
func bufferOf(f *model.Fleet, p agones.Policy) (size intstr.IntOrString, floor, perServer int64) {
	switch {
	case p.Type == "Buffer" && p.Buffer != nil:
		return p.Buffer.BufferSize, int64(p.Buffer.MinReplicas), 1
	case p.Type == "Counter" && p.Counter != nil:
		return p.Counter.BufferSize, p.Counter.MinCapacity, agones.Capacity(f.Counters[p.Counter.Key].Capacity)
	case p.Type == "List" && p.List != nil:
		return p.List.BufferSize, p.List.MinCapacity, agones.Capacity(f.Lists[p.List.Key].Capacity)
	}
	return size, 0, 0
}
