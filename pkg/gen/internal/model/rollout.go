package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// DefaultDrainGrace is how long a drain waits where the fleet does not say.
const DefaultDrainGrace = 2 * time.Minute

// Rollout is what stands between a new build and a fleet's players.
type Rollout struct {
	Trial          bool              `json:"trial"`
	TrialDeadline  metav1.Duration   `json:"trialDeadline"`
	TrialSoak      metav1.Duration   `json:"trialSoak"`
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

// BootTime is the longest time to start that the fleet declares, in boot, its health settings or a startup probe.
func (f *Fleet) BootTime() time.Duration {
	seconds := int64(f.Health.InitialDelaySeconds)
	for _, c := range f.Containers(&f.Container) {
		if p := c.StartupProbe; p != nil {
			tries := int64(cmp.Or(p.PeriodSeconds, 10)) * int64(cmp.Or(p.FailureThreshold, 3)) // Kubernetes's defaults
			seconds = max(seconds, int64(p.InitialDelaySeconds)+tries)
		}
	}
	return max(f.Boot.Duration, time.Duration(min(seconds, math.MaxInt32))*time.Second)
}

// DefaultDeadline is the time that a new server gets to find a node, pull its images and boot.
func (f *Fleet) DefaultDeadline() time.Duration {
	return max(f.BootTime(), time.Minute) + 4*time.Minute
}

// VerifyDeadline is the deadline of the check after a sync.
func (f *Fleet) VerifyDeadline() time.Duration {
	return durationOr(f.Verify.Deadline, f.DefaultDeadline())
}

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

// HasTrial reports whether the fleet wants a trial and can have one.
func (f *Fleet) HasTrial() bool { return f.Trial && f.TrialObstacle() == "" }

// TrialObstacle names what keeps a second copy of the fleet's server from running beside the first, or is empty.
func (f *Fleet) TrialObstacle() string {
	fixed := func(p ContainerPort) bool { return p.HostPort != 0 }
	fixedIn := func(s Sidecar) bool { return slices.ContainsFunc(s.Ports, fixed) }
	fixedInPod := func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 })
	}
	// Two servers must not write one saved world, and most volumes attach to one node.
	writable := func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil && !v.PersistentVolumeClaim.ReadOnly }
	switch {
	case f.Spec.HostNetwork:
		return "hostNetwork"
	case slices.ContainsFunc(f.Ports, func(p Port) bool { return p.PortPolicy == agones.Static }):
		return "a Static port"
	case slices.ContainsFunc(f.ContainerPorts, fixed),
		slices.ContainsFunc(f.Sidecars, fixedIn), slices.ContainsFunc(f.InitContainers, fixedIn),
		slices.ContainsFunc(f.Spec.Containers, fixedInPod), slices.ContainsFunc(f.Spec.InitContainers, fixedInPod):
		return "a fixed host port"
	case slices.ContainsFunc(f.Spec.Volumes, writable):
		return "a writable volume claim"
	}
	return ""
}
