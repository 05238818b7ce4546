package workload

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// strategy is always written whole: Agones fills it in on create only, and refuses half of one later.
func strategy(f *model.Fleet, platform manifest.Platform) appsv1.DeploymentStrategy {
	if f.Strategy.Type == appsv1.RecreateDeploymentStrategyType && f.Strategy.RollingUpdate == nil {
		return f.Strategy
	}
	surge, unavailable := intstr.FromString(agones.DefaultRolloutStep), intstr.FromInt32(1)
	given := cmp.Or(f.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	step, known := rolloutStep(f)
	switch {
	case (!known || step.Type == intstr.String) && given.MaxSurge == nil && sharesAreOfReady(platform):
		// This needs a surge that is no smaller. Otherwise Agones takes further steps before a new server is up.
		unavailable = surge
	case known:
		surge, unavailable = step, step
	}
	return appsv1.DeploymentStrategy{
		Type: cmp.Or(f.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType),
		RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge:       cmp.Or(given.MaxSurge, &surge),
			MaxUnavailable: cmp.Or(given.MaxUnavailable, &unavailable),
		},
	}
}

// sharesAreOfReady reports whether Agones takes a percentage in maxUnavailable as a share of the Ready servers.
// Before version 1.50, it is a share of the whole fleet, which at peak can be more than all its Ready servers.
func sharesAreOfReady(platform manifest.Platform) bool {
	minor, _ := agones.Minor(cmp.Or(platform.Versions.Agones, manifest.DefaultAgonesVersion))
	gates, _ := agones.FeatureGates(fmt.Sprintf("1.%d", min(max(minor, agones.OldestMinor), agones.NewestMinor)))
	return gates.Enabled(agones.RollingUpdateFix, platform.FeatureGates)
}

// rolloutStep is a quarter of the smallest buffer that the autoscaler ever keeps.
// Where every buffer is a share of the fleet, so is the step.
func rolloutStep(f *model.Fleet) (step intstr.IntOrString, known bool) {
	if f.Autoscaler == nil {
		return step, false
	}
	servers, percent, onlyShares := int64(math.MaxInt32), int64(99), true
	for _, s := range f.Sizings() {
		if !s.Known() {
			return step, false
		}
		servers, onlyShares = min(servers, s.Spare(s.Floor())), onlyShares && s.Buffer.Percent
		if s.Buffer.Percent {
			percent = min(percent, s.Buffer.Number)
		}
	}
	if onlyShares {
		return intstr.FromString(strconv.FormatInt(max(1, percent/4), 10) + "%"), true
	}
	return intstr.FromInt32(int32(max(1, servers/4))), true //nolint:gosec // servers starts at MaxInt32 and only falls
}
