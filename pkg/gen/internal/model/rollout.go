package model

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// How long each step of a release may take where the fleet does not say.
const (
	DefaultTrialDeadline  = 5 * time.Minute
	DefaultDrainGrace     = 2 * time.Minute
	DefaultVerifyDeadline = 5 * time.Minute
)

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
	Counter  *Floor           `json:"counter"`
	List     *Floor           `json:"list"`
}

// Floor is the least that a counter or list must show.
type Floor struct {
	Source       *tree.Node `tree:"source"`
	Key          string     `json:"key"`
	MinAvailable int64      `json:"minAvailable"`
	MinCount     int64      `json:"minCount"`
}

// Drains reports whether a drain runs before the fleet changes. A fleet
// that is being retired takes no new build, and its matches are left alone.
func (p *Project) Drains(f *Fleet) bool {
	return p.HookImage != "" && f.Drain != nil && f.State != Draining
}

// Verifies reports whether a sync ends by checking the fleet.
func (p *Project) Verifies(f *Fleet) bool {
	return p.HookImage != "" && (f.Verify.Enabled == nil || *f.Verify.Enabled)
}

// GracePeriod is Grace or its default.
func (d *Drain) GracePeriod() time.Duration { return durationOr(d.Grace, DefaultDrainGrace) }

// TimeAllowed is Deadline or its default.
func (v Verify) TimeAllowed() time.Duration { return durationOr(v.Deadline, DefaultVerifyDeadline) }

func durationOr(d *metav1.Duration, otherwise time.Duration) time.Duration {
	if d == nil {
		return otherwise
	}
	return d.Duration
}

// InstallAgones has Argo CD install the Agones chart on a cluster.
type InstallAgones struct {
	Enabled *bool      `json:"enabled"`
	RepoURL string     `json:"repoURL"`
	Values  *tree.Node `json:"values"`
}

// On reports whether the chart is to be installed. The receiver may be nil.
func (i *InstallAgones) On() bool { return i != nil && (i.Enabled == nil || *i.Enabled) }
