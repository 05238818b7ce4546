package check

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
)

// sdkSidecar returns the container that Agones adds to a game server's pod, as far as the rules need it.
// A finding about it points at the pod's spec.
func (c *check) sdkSidecar(p *pod) container {
	sidecar := container{Container: &corev1.Container{Name: sdkContainer}, at: p.at}
	sidecar.Resources = *c.cluster.Chart.SDKResources()
	if c.cluster.enabled(agones.SidecarContainers) {
		sidecar.init, sidecar.RestartPolicy = true, new(corev1.ContainerRestartPolicyAlways)
	}
	return sidecar
}

// createdContainers returns the containers of the pod in the order that they start, with the SDK sidecar if it has one.
func (c *check) createdContainers(p *pod) []container {
	if p.server == nil {
		return p.containers
	}
	sidecar, place := c.sdkSidecar(p), 0
	if !sidecar.init {
		place = len(p.spec.InitContainers)
	}
	return slices.Insert(slices.Clone(p.containers), place, sidecar)
}

// restartPolicy returns the pod's policy, with the default that Agones or Kubernetes gives it.
func (c *check) restartPolicy(p *pod) corev1.RestartPolicy {
	if p.server != nil && c.cluster.enabled(agones.SidecarContainers) {
		return cmp.Or(p.spec.RestartPolicy, corev1.RestartPolicyNever)
	}
	return cmp.Or(p.spec.RestartPolicy, corev1.RestartPolicyAlways)
}
