package model

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/tree"
)

// Service is a Deployment or a Rollout, with its Service and its HPA.
type Service struct {
	Workload
	State      State              `json:"state"`
	Kind       string             `json:"kind"`
	Replicas   *int32             `json:"replicas"`
	Autoscaler *ServiceAutoscaler `json:"autoscaler"`
	Selector   map[string]string  `json:"selector"`
	Ports      []ContainerPort    `json:"ports"`
	Service    Exposure           `json:"service"`
	Spot       bool               `json:"spot"`

	// RawSpec and RawStrategy depend on Kind, and are decoded into one of Deployment and Rollout.
	RawSpec     *tree.Node `json:"spec"`
	RawStrategy *tree.Node `json:"strategy"`
	Deployment  *appsv1.DeploymentSpec
	Rollout     *rollouts.RolloutSpec

	Pod
	Container
}

// Exposure is a service's Kubernetes Service.
type Exposure struct {
	Metadata
	Enabled bool               `json:"enabled"`
	Spec    corev1.ServiceSpec `json:"spec"`
}

// ServiceAutoscaler is a HorizontalPodAutoscaler.
type ServiceAutoscaler struct {
	Source *tree.Node `tree:"source"`
	Metadata
	MinReplicas       *int32                                         `json:"minReplicas"`
	MaxReplicas       int32                                          `json:"maxReplicas"`
	CPUUtilization    *int32                                         `json:"cpuUtilization"`
	MemoryUtilization *int32                                         `json:"memoryUtilization"`
	Metrics           []autoscalingv2.MetricSpec                     `json:"metrics"`
	Behavior          *autoscalingv2.HorizontalPodAutoscalerBehavior `json:"behavior"`
}
