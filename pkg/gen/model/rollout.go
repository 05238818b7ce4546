package model

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/tree"
)

// DefaultTrialDeadline is how long a trial's pod may take where the fleet does not say.
const DefaultTrialDeadline = 5 * time.Minute

// Rollout is what stands between a new build and a fleet's players.
type Rollout struct {
	Trial          bool              `json:"trial"`
	TrialDeadline  metav1.Duration   `json:"trialDeadline"`
	TrialPodLabels map[string]string `json:"trialPodLabels"`
	Canary         *Canary           `json:"canary"`
	Drain          *Drain            `json:"drain"`
	Verify         Verify            `json:"verify"`
}

// Canary asks for a second Fleet, which the cluster lists as a fleet of its own.
type Canary struct {
	Source   *tree.Node `tree:"source"`
	Image    string     `json:"image"`
	Replicas *int32     `json:"replicas"`
	State    State      `json:"state"`
}

// Drain asks the old build's matches to wind down before the Fleet changes.
type Drain struct {
	Grace *metav1.Duration `json:"grace"`
	Force bool             `json:"force"`
}

// Verify is the check that ends a sync.
type Verify struct {
	Enabled  *bool            `json:"enabled"`
	Deadline *metav1.Duration `json:"deadline"`
	MinReady int32            `json:"minReady"`
}

// SyncOrder is how syncs are ordered and bounded.
type SyncOrder struct {
	RollingSync bool             `json:"rollingSync"`
	SyncTimeout *metav1.Duration `json:"syncTimeout"`
}

// InstallAgones has Argo CD install the Agones chart on a cluster.
type InstallAgones struct {
	Enabled *bool `json:"enabled"`
}
