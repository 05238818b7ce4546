package resolve

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// defaultSettings is what input is decoded over.
func defaultSettings() model.Settings {
	return model.Settings{
		SpotPool: model.SpotPool{
			Taint: corev1.Taint{Key: "game-workload", Value: "spot", Effect: corev1.TaintEffectNoSchedule},
		},
		SyncWaves: model.SyncWaves{Access: -20, Services: -10},
		ArgoCD:    model.ArgoCD{Namespace: "argocd", Version: argocd.NewestRelease, Prune: true, SelfHeal: true},
	}
}

// completeSettings fills in the defaults that follow from other settings.
func completeSettings(s *model.Settings) {
	s.Versions.Agones = cmp.Or(s.Versions.Agones, manifest.DefaultAgonesVersion)
	s.Versions.Kubernetes = cmp.Or(s.Versions.Kubernetes, kubernetesFor(s.Versions.Agones))
	if s.InstallAgones.On() {
		s.Chart = manifest.ReadChart(s.InstallAgones.Values)
	}
	if s.PortRanges == nil {
		s.PortRanges = map[string]manifest.PortRange{}
	}
	if _, set := s.PortRanges[agones.DefaultPortRange]; !set {
		ports := manifest.PortRange{MinPort: agones.DefaultMinPort, MaxPort: agones.DefaultMaxPort}
		s.PortRanges[agones.DefaultPortRange] = ports
	}
	if len(s.SpotPool.NodeLabels) == 0 {
		s.SpotPool.NodeLabels = map[string]string{s.SpotPool.Taint.Key: s.SpotPool.Taint.Value}
	}
}

func kubernetesFor(agonesVersion string) string {
	supported, known := agones.SupportedKubernetes(agones.CheckedAs(agonesVersion))
	if !known || slices.Contains(supported, manifest.DefaultKubernetesVersion) {
		return manifest.DefaultKubernetesVersion
	}
	return slices.Max(supported)
}
