package agones

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// AllocationVersion is served by Agones itself, and has no CRD.
const AllocationVersion = "allocation." + Group + "/v1"

// GameServerAllocation asks for one server. It is answered at once and never stored, so it needs no name.
type GameServerAllocation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              GameServerAllocationSpec `json:"spec"`
	Status            *tree.Node               `json:"status,omitempty"`
}

// GameServerAllocationSpec says which server to take, and what to change on it.
type GameServerAllocationSpec struct {
	MultiClusterSetting MultiClusterSetting      `json:"multiClusterSetting,omitzero"`
	Selectors           []GameServerSelector     `json:"selectors,omitempty"`
	Priorities          []Priority               `json:"priorities,omitempty"`
	Scheduling          string                   `json:"scheduling,omitempty" schema:"enum=Packed|Distributed"`
	Metadata            AllocationOverflow       `json:"metadata,omitzero"`
	Counters            map[string]CounterAction `json:"counters,omitempty"`
	Lists               map[string]ListAction    `json:"lists,omitempty"`
	// Required and Preferred are the older form of Selectors.
	Required  GameServerSelector   `json:"required,omitzero"`
	Preferred []GameServerSelector `json:"preferred,omitempty"`
}

// MultiClusterSetting lets a request go to other clusters.
type MultiClusterSetting struct {
	Enabled        bool                 `json:"enabled,omitempty"`
	PolicySelector metav1.LabelSelector `json:"policySelector,omitzero"`
}

// GameServerSelector filters servers by their labels, state and free room.
type GameServerSelector struct {
	metav1.LabelSelector `json:",inline"`
	GameServerState      string                     `json:"gameServerState,omitempty" schema:"enum=Ready|Allocated"`
	Players              *Available                 `json:"players,omitempty"`
	Counters             map[string]CounterSelector `json:"counters,omitempty"`
	Lists                map[string]ListSelector    `json:"lists,omitempty"`
}

// Available bounds a server's free room. A maximum of zero means no maximum.
type Available struct {
	MinAvailable int64 `json:"minAvailable,omitempty" schema:"min=0"`
	MaxAvailable int64 `json:"maxAvailable,omitempty" schema:"min=0"`
}

// CounterSelector filters servers by one counter.
type CounterSelector struct {
	Available `json:",inline"`
	MinCount  int64 `json:"minCount,omitempty" schema:"min=0"`
	MaxCount  int64 `json:"maxCount,omitempty" schema:"min=0"`
}

// ListSelector filters servers by one list.
type ListSelector struct {
	Available     `json:",inline"`
	ContainsValue string `json:"containsValue,omitempty"`
}

// CounterAction changes a counter of the allocated server.
type CounterAction struct {
	Action   string `json:"action,omitempty" schema:"enum=Increment|Decrement"`
	Amount   *int64 `json:"amount,omitempty" schema:"min=0"`
	Capacity *int64 `json:"capacity,omitempty" schema:"min=0"`
}

// ListAction changes a list of the allocated server.
type ListAction struct {
	AddValues    []string `json:"addValues,omitempty"`
	DeleteValues []string `json:"deleteValues,omitempty"`
	Capacity     *int64   `json:"capacity,omitempty" schema:"min=0"`
}
