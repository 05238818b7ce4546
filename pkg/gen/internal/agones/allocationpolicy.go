package agones

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GameServerAllocationPolicy lets multi-cluster allocation requests reach one cluster.
type GameServerAllocationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              GameServerAllocationPolicySpec `json:"spec"`
}

// GameServerAllocationPolicySpec ranks a cluster: lower priority first, then a weighted draw.
type GameServerAllocationPolicySpec struct {
	Priority       int32                 `json:"priority" schema:"required,min=0"`
	Weight         int64                 `json:"weight" schema:"required,min=0"`
	ConnectionInfo ClusterConnectionInfo `json:"connectionInfo,omitzero"`
}

// ClusterConnectionInfo says how to reach a cluster. No endpoints means this one.
type ClusterConnectionInfo struct {
	ClusterName         string   `json:"clusterName,omitempty"`
	AllocationEndpoints []string `json:"allocationEndpoints,omitempty" schema:"min=1"`
	SecretName          string   `json:"secretName,omitempty"`
	Namespace           string   `json:"namespace" schema:"required"`
	ServerCA            []byte   `json:"serverCa,omitempty"`
}
