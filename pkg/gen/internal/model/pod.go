package model

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// Entry is an item of a list that input keys by name.
type Entry struct {
	Source *tree.Node `tree:"source"`
	Key    string     `tree:"key"`
	Name   *string    `json:"name"`
}

// Named returns the entry's name, which is its key unless it gives another.
func (e Entry) Named() string {
	if e.Name != nil {
		return *e.Name
	}
	return e.Key
}

// Keyed returns the entry's key.
func (e Entry) Keyed() string { return e.Key }

// Pod is the pod around a workload's main container.
type Pod struct {
	ContainerName  string            `json:"containerName"`
	PodLabels      map[string]string `json:"podLabels"`
	PodAnnotations map[string]string `json:"podAnnotations"`
	PodMetadata    metav1.ObjectMeta `json:"podMetadata"`
	Sidecars       []Sidecar         `json:"sidecars"`
	InitContainers []Sidecar         `json:"initContainers"`
	Spec           corev1.PodSpec    `json:"pod"`
}

// Fields holds the container fields that input writes just as Kubernetes does.
type Fields struct{ corev1.Container }

// Container is one container, less its name and ports.
type Container struct {
	Fields
	Env          []EnvVar      `json:"env"`
	SecretMounts []SecretMount `json:"secretMounts"`
	Order        Order         `json:"order"`
}

// Sidecar is any container but the main one.
type Sidecar struct {
	Entry
	Container
	Ports []ContainerPort `json:"ports"`
}

// Order lists the keys that go first. All but Containers has been applied.
type Order struct {
	Env            []string `json:"env"`
	Ports          []string `json:"ports"`
	ContainerPorts []string `json:"containerPorts"`
	Containers     []string `json:"containers"`
	InitContainers []string `json:"initContainers"`
}

// EnvVar is one variable.
type EnvVar struct {
	Entry
	Value string `json:"value" tree:"scalar"`
	corev1.EnvVarSource
}

// SecretMount mounts the secret that Key names.
type SecretMount struct {
	Entry
	MountPath string   `json:"mountPath"`
	Keys      []string `json:"keys"`
}

// ContainerPort is a port that a container declares. Port is the Service's, in a service.
type ContainerPort struct {
	Entry
	ContainerPort int32           `json:"containerPort"`
	Protocol      corev1.Protocol `json:"protocol"`
	HostPort      int32           `json:"hostPort"`
	HostIP        string          `json:"hostIP"`
	Port          int32           `json:"port"`
}
