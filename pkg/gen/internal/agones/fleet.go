// Package agones declares the Agones resources that fleetgen reads and writes.
//
// An optional field is a pointer only where leaving it out differs from zero.
package agones

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// API groups and versions.
const (
	Group               = "agones.dev"
	Version             = Group + "/v1"
	AutoscalingGroup    = "autoscaling." + Group
	AutoscalingVersion  = AutoscalingGroup + "/v1"
	MulticlusterGroup   = "multicluster." + Group
	MulticlusterVersion = MulticlusterGroup + "/v1"
)

// Names that Agones gives a meaning to.
const (
	// FleetLabel is on every GameServerSet and GameServer of a Fleet.
	FleetLabel = "agones.dev/fleet"
	// SDKAccount is the default service account of game server pods, and the ClusterRole it needs.
	SDKAccount = "agones-sdk"
	// SDKBinding and EvictionBudget are what the chart puts beside that account in a game namespace.
	SDKBinding     = "agones-sdk-access"
	EvictionBudget = "agones-gameserver-safe-to-evict-false"
)

// Fleet keeps a number of GameServers of one template.
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              FleetSpec   `json:"spec"`
	Status            FleetStatus `json:"status,omitzero"`
}

// FleetSpec is the wanted state of a Fleet. Any change to Template replaces its servers.
type FleetSpec struct {
	Replicas           *int32                    `json:"replicas,omitempty" schema:"min=0"`
	Scheduling         string                    `json:"scheduling,omitempty" schema:"enum=Packed|Distributed"`
	Strategy           appsv1.DeploymentStrategy `json:"strategy,omitzero"`
	AllocationOverflow *AllocationOverflow       `json:"allocationOverflow,omitempty"`
	Priorities         []Priority                `json:"priorities,omitempty"`
	Template           GameServerTemplateSpec    `json:"template" schema:"required"`
}

// AllocationOverflow marks Allocated servers that a set no longer wants.
type AllocationOverflow struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Priority orders servers for scale-down by a counter or list.
type Priority struct {
	Type  string `json:"type,omitempty" schema:"enum=Counter|List"`
	Key   string `json:"key,omitempty"`
	Order string `json:"order,omitempty" schema:"enum=Ascending|Descending"`
}

// FleetStatus adds up the servers of every build.
type FleetStatus struct {
	ServerCounts `json:",inline"`
	Allocations  int64 `json:"allocations,omitempty"`
}

// ServerCounts is the status that Fleets and GameServerSets share.
type ServerCounts struct {
	Replicas          int32                `json:"replicas"`
	ReadyReplicas     int32                `json:"readyReplicas"`
	ReservedReplicas  int32                `json:"reservedReplicas"`
	AllocatedReplicas int32                `json:"allocatedReplicas"`
	Players           *PlayerTotals        `json:"players,omitempty"`
	Counters          map[string]Aggregate `json:"counters,omitempty"`
	Lists             map[string]Aggregate `json:"lists,omitempty"`
}

// PlayerTotals adds up player tracking over servers.
type PlayerTotals struct {
	Count    int64 `json:"count"`
	Capacity int64 `json:"capacity"`
}

// Aggregate adds up one counter or list over servers.
type Aggregate struct {
	AllocatedCount    int64 `json:"allocatedCount"`
	AllocatedCapacity int64 `json:"allocatedCapacity"`
	Count             int64 `json:"count"`
	Capacity          int64 `json:"capacity"`
}

// GameServerSet is one build of a Fleet.
type GameServerSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              GameServerSetSpec   `json:"spec"`
	Status            GameServerSetStatus `json:"status,omitzero"`
}

// GameServerSetSpec is the part of a FleetSpec that a set takes when it is created.
type GameServerSetSpec struct {
	Replicas           int32                  `json:"replicas" schema:"required,min=0"`
	Scheduling         string                 `json:"scheduling,omitempty" schema:"enum=Packed|Distributed"`
	AllocationOverflow *AllocationOverflow    `json:"allocationOverflow,omitempty"`
	Priorities         []Priority             `json:"priorities,omitempty"`
	Template           GameServerTemplateSpec `json:"template" schema:"required"`
}

// GameServerSetStatus counts the servers of one build.
type GameServerSetStatus struct {
	ServerCounts     `json:",inline"`
	ShutdownReplicas int32 `json:"shutdownReplicas,omitempty"`
}
