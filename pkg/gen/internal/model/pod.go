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

// Containers lists the main container, the sidecars and the init containers, but none of those in Spec.
func (p *Pod) Containers(main *Container) []*Container {
	all := []*Container{main}
	for _, list := range [][]Sidecar{p.Sidecars, p.InitContainers} {
		for i := range list {
			all = append(all, &list[i].Container)
		}
	}
	return all
}

// Fields holds the container fields that input writes just as Kubernetes does.
type Fields struct{ corev1.Container }

// Container is one container, less its name and ports.
type Container struct {
	Fields
	Env          []EnvVar `json:"env"`
	SecretMounts []Mount  `json:"secretMounts"`
	ConfigMounts []Mount  `json:"configMounts"`
	Order        Order    `json:"order"`
}

// Sidecar is any container but the main one.
type Sidecar struct {
	Entry
	Container
	Ports []ContainerPort `json:"ports"`
	// Native is true for an entry of sidecars that is rendered as an init container with restartPolicy Always.
	Native bool
}

// Order lists the keys that go first. The model's lists are already in that order, but Containers is left to
// rendering, which joins the main container and the sidecars.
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

// Mount puts the keys of the secret or config that Key names in a folder.
type Mount struct {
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
