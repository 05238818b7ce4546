//go:build (controllers || containers) && linux

package k8s

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AllocationVersion is the API that Agones's extensions program serves.
const AllocationVersion = "allocation.agones.dev/v1"

// Allocation is a GameServerAllocation: a matchmaker's request for a server, and the answer.
type Allocation struct {
	metav1.TypeMeta `json:",inline"`
	Spec            struct {
		Selectors []metav1.LabelSelector `json:"selectors"`
	} `json:"spec"`
	Status struct {
		State          string `json:"state"`
		GameServerName string `json:"gameServerName"`
	} `json:"status,omitzero"`
}

// Application is what scenarios read of an Argo CD Application.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Source      struct{ RepoURL string }
		Destination struct{ Server, Namespace string }
	}
	// Operation is set from when a sync is asked for until it ends.
	Operation *struct{}
	Status    struct {
		Sync           struct{ Status, Revision string }
		Health         struct{ Status string }
		Conditions     []struct{ Type, Message string }
		OperationState OperationState
		// History has an entry for each full sync that succeeded.
		History []struct{ Revision string }
	}
}

// OperationState is the running sync, or else the last one.
type OperationState struct {
	Phase, Message        string
	RetryCount            int
	StartedAt, FinishedAt metav1.Time
	SyncResult            struct {
		Revision  string
		Resources []struct{ Kind, Name, Status, HookPhase, Message string }
	}
}
