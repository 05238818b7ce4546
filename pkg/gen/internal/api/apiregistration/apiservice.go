// Package apiregistration declares APIService. It is built into Kubernetes, but k8s.io/api does not have it.
package apiregistration

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// Version is the API group and version.
const Version = "apiregistration.k8s.io/v1"

// APIService hands one version of an API group to a server inside the cluster.
type APIService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              APIServiceSpec `json:"spec" schema:"required"`
	Status            *tree.Node     `json:"status,omitempty"`
}

// APIServiceSpec names the group, the version and the server.
type APIServiceSpec struct {
	Service               *ServiceReference `json:"service,omitempty"`
	Group                 string            `json:"group,omitempty" schema:"format=subdomain"`
	Version               string            `json:"version,omitempty" schema:"required,min=1,format=label"`
	InsecureSkipTLSVerify bool              `json:"insecureSkipTLSVerify,omitempty"`
	CABundle              []byte            `json:"caBundle,omitempty"`
	GroupPriorityMinimum  int32             `json:"groupPriorityMinimum" schema:"required,min=1,max=20000"`
	VersionPriority       int32             `json:"versionPriority" schema:"required,min=1,max=1000"`
}

// ServiceReference is the Service in front of that server.
type ServiceReference struct {
	Namespace string `json:"namespace,omitempty" schema:"required,min=1"`
	Name      string `json:"name,omitempty" schema:"required,min=1"`
	Port      *int32 `json:"port,omitempty" schema:"min=1,max=65535"`
}
