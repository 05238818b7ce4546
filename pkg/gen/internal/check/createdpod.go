package check

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/internal/agones"
)

// sdkSidecar returns the container that Agones adds to a game server's pod, as far as the rules need it.
// A finding about it points at the pod's spec.
func (c *Run) sdkSidecar(p *Pod) Container {
	sidecar := Container{Container: &corev1.Container{Name: SDKContainer}, At: p.At}
	sidecar.Resources = *c.Cluster.Chart.SDKResources()
	if c.Cluster.Enabled(agones.SidecarContainers) {
		sidecar.Init, sidecar.RestartPolicy = true, new(corev1.ContainerRestartPolicyAlways)
	}
	return sidecar
}

// CreatedContainers returns the containers of the pod in the order that they start, with the SDK sidecar if it has one.
func (c *Run) CreatedContainers(p *Pod) []Container {
	if p.Server == nil {
		return p.Containers
	}
	sidecar, place := c.sdkSidecar(p), 0
	if !sidecar.Init {
		place = len(p.Spec.InitContainers)
	}
	return slices.Insert(slices.Clone(p.Containers), place, sidecar)
}

// RestartPolicy returns the pod's policy, with the default that Agones or Kubernetes gives it.
func (c *Run) RestartPolicy(p *Pod) corev1.RestartPolicy {
	if p.Server != nil && c.Cluster.Enabled(agones.SidecarContainers) {
		return cmp.Or(p.Spec.RestartPolicy, corev1.RestartPolicyNever)
	}
	return cmp.Or(p.Spec.RestartPolicy, corev1.RestartPolicyAlways)
}

// AddedLater reports whether a controller gives pods the label, so that no template shows it.
func AddedLater(key string) bool {
	switch key {
	case gameServerLabel, SafeToEvict, "pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "job-name", "batch.kubernetes.io/job-name":
		return true
	}
	return false
}

// CreatedLabels returns the pod's labels with those that Agones adds. A Fleet's servers have no known names.
func (p *Pod) CreatedLabels() labels.Set {
	if p.Server == nil {
		return p.Meta.Labels
	}
	return labels.Merge(p.Meta.Labels, labels.Set{RoleLabel: RoleValue, gameServerLabel: p.Server.Meta.Name})
}

// Agones gives these labels to every game server's pod.
const (
	RoleLabel       = "agones.dev/role"
	RoleValue       = "gameserver"
	gameServerLabel = "agones.dev/gameserver"
)

// Names that Agones gives a meaning to, or adds to every pod.
const (
	DevAddress      = "agones.dev/dev-address"
	SafeToEvict     = "agones.dev/safe-to-evict"
	AutoscalerEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	SDKContainer    = "agones-gameserver-sidecar"
	SDKVolume       = "empty"
	TokenPath       = "/var/run/secrets/kubernetes.io/serviceaccount" //nolint:gosec // a path, not a credential
)
