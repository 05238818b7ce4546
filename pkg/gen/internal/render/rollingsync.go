package render

import (
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

// rollingSync orders the regions by wave, if the project asks for that. Every
// wave in use has a step, because an Application that matches none is never synced.
func (r Renderer) rollingSync() *argocd.ApplicationSetStrategy {
	if !r.Project.ArgoCD.RollingSync || len(r.Project.Regions) == 0 {
		return nil
	}
	var waves []int
	for _, region := range r.Project.Regions {
		waves = append(waves, region.Wave)
	}
	slices.Sort(waves)
	rolling := &argocd.ApplicationSetRolloutStrategy{}
	for _, wave := range slices.Compact(waves) {
		rolling.Steps = append(rolling.Steps,
			argocd.ApplicationSetRolloutStep{MatchExpressions: []argocd.ApplicationMatchExpression{
				{Key: manifest.WaveLabel, Operator: "In", Values: []string{strconv.Itoa(wave)}},
			}})
	}
	return &argocd.ApplicationSetStrategy{Type: "RollingSync", RollingSync: rolling}
}
