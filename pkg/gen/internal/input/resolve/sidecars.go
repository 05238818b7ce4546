package resolve

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
)

// The Agones releases from which a native sidecar is given the SDK's ports, and from which it may own a game port.
const (
	nativeSidecarsSince     = 54
	nativeSidecarPortsSince = 57
)

// chooseNativeSidecars marks the sidecars of a fleet that run as init containers with restartPolicy Always.
//
// With Agones's SidecarContainers gate on, a game pod restarts none of its ordinary containers, so an ordinary
// sidecar that crashes stays dead. With the gate off it is restarted, and is left as it is.
func (w *workloads) chooseNativeSidecars(f *model.Fleet) {
	if len(f.Sidecars) == 0 || !f.NativeSidecars {
		return
	}
	minor, _ := agones.Minor(w.cluster.Versions.Agones)
	gateOn, set := w.cluster.FeatureGates[agones.SidecarContainers]
	if !set {
		gates, _ := agones.FeatureGates(w.cluster.Versions.Agones)
		gateOn = gates[agones.SidecarContainers].On
	}
	if !gateOn || minor < nativeSidecarsSince {
		return
	}
	for i := range f.Sidecars {
		s := &f.Sidecars[i]
		ownsPort := slices.ContainsFunc(f.Ports, func(p model.Port) bool { return p.Container == s.Key })
		restarts := s.RestartPolicy == nil || *s.RestartPolicy == corev1.ContainerRestartPolicyAlways
		s.Native = restarts && s.Key != f.GameContainer && (!ownsPort || minor >= nativeSidecarPortsSince)
	}
}
