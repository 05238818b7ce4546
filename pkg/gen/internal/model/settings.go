package model

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

// Settings are merged from the project down to the cluster, and have their defaults filled in.
type Settings struct {
	manifest.Platform
	ChartOwnsSDKAccount bool `json:"chartOwnsSdkAccount"`

	Namespace     string         `json:"namespace"`
	PodSecurity   string         `json:"podSecurity"`
	Mirrors       Mirrors        `json:"mirrors"`
	SpotPool      SpotPool       `json:"spotPool"`
	SyncWaves     SyncWaves      `json:"syncWaves"`
	ArgoCD        ArgoCD         `json:"argocd"`
	InstallAgones *InstallAgones `json:"installAgones"`
	Prices        *Prices        `json:"prices"`
	Monitoring    *Monitoring    `json:"monitoring"`
}

// Monitoring is how a cluster's alerts fit its Prometheus.
type Monitoring struct {
	Labels         map[string]string `json:"labels"`
	NamespaceLabel string            `json:"namespaceLabel"`
}

// SpotPool is the pool that spot fleets tolerate and prefer.
type SpotPool struct {
	Taint      corev1.Taint      `json:"taint"`
	NodeLabels map[string]string `json:"nodeLabels"`
}

// SyncWaves orders one sync.
type SyncWaves struct {
	Access   int `json:"access"`
	Services int `json:"services"`
	Fleets   int `json:"fleets"`
}

// ArgoCD is how Argo CD syncs. Only the project sets Namespace, ApplicationSet, Context, Version and SyncTimeout.
type ArgoCD struct {
	Namespace      string `json:"namespace"`
	ApplicationSet string `json:"applicationSet"`
	Context        string `json:"context"`
	// Version is the release that the output must fit.
	Version     argocd.Release   `json:"version"`
	SyncTimeout *metav1.Duration `json:"syncTimeout"`

	Prune             bool                               `json:"prune"`
	SelfHeal          bool                               `json:"selfHeal"`
	SyncOptions       []string                           `json:"syncOptions"`
	IgnoreDifferences []argocd.ResourceIgnoreDifferences `json:"ignoreDifferences"`
	Labels            map[string]string                  `json:"labels"`
	Annotations       map[string]string                  `json:"annotations"`
}
