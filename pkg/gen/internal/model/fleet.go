package model

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// Metadata names and marks one generated object.
type Metadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// Workload is what fleets, services, secrets and configs share.
type Workload struct {
	Source *tree.Node `tree:"source"`
	// Layers are what Source was merged from, earliest first. Each is shaped like the
	// workload, including those that a pin or a scope's nodeSelector or trial makes.
	Layers []*tree.Node
	// Steps[i] is the result of merging the layers up to Layers[i].
	Steps []*tree.Node
	// Choices says how each container of a fleet or service came by its image.
	Choices []Choice
	// Key is what the input calls the workload. Name is what the cluster calls it.
	Key string
	Metadata
	SyncWave int `json:"syncWave"`
	// Frozen keeps a fleet or a service out of the promotions that do not name it.
	Frozen bool `json:"frozen"`
}

// Fleet is one Fleet. A draining one has zero Replicas, no Autoscaler and no Trial.
type Fleet struct {
	Workload
	State State `json:"state"`
	// Unscaled is Source without what `fleetgen scale` has set.
	Unscaled *tree.Node
	// CanaryOf is the key of the fleet whose canary this is, or "".
	CanaryOf string
	// Extends is the key of the fleet that this one starts from, or "".
	Extends string `json:"extends"`

	Replicas           *int32                     `json:"replicas"`
	Autoscaler         *Autoscaler                `json:"autoscaler"`
	Scheduling         string                     `json:"scheduling"`
	Strategy           appsv1.DeploymentStrategy  `json:"strategy"`
	Priorities         []agones.Priority          `json:"priorities"`
	AllocationOverflow *agones.AllocationOverflow `json:"allocationOverflow"`
	Spot               bool                       `json:"spot"`
	NativeSidecars     bool                       `json:"nativeSidecars"`

	// Boot and Match are for simulate. They are zero where the input does not say.
	Boot  metav1.Duration `json:"boot"`
	Match metav1.Duration `json:"match"`

	ServerLabels      map[string]string         `json:"serverLabels"`
	ServerAnnotations map[string]string         `json:"serverAnnotations"`
	ServerMetadata    metav1.ObjectMeta         `json:"serverMetadata"`
	ServerScheduling  string                    `json:"serverScheduling"`
	GameContainer     string                    `json:"container"`
	Ports             []Port                    `json:"ports"`
	ContainerPorts    []ContainerPort           `json:"containerPorts"`
	Health            agones.Health             `json:"health"`
	SdkServer         agones.SdkServer          `json:"sdkServer"`
	Counters          map[string]agones.Counter `json:"counters"`
	Lists             map[string]agones.List    `json:"lists"`
	Players           *agones.PlayersSpec       `json:"players"`
	Eviction          *agones.Eviction          `json:"eviction"`

	Pod
	Container
	Rollout
}

// Port is a port that Agones advertises.
type Port struct {
	Entry
	agonesPort
}

type agonesPort struct{ agones.GameServerPort }

// Spec returns the port as Agones takes it.
func (p Port) Spec() agones.GameServerPort {
	port := p.GameServerPort
	port.Name = p.Named()
	return port
}

// The waves of a fleet's hooks, from the Fleet's own.
const (
	TrialWaveOffset = -2
	DrainWaveOffset = -1
)

// WaveSource says where a workload's wave is set: in the workload, or in a field of the cluster's syncWaves.
func (c *Cluster) WaveSource(w Workload, setting string) (*tree.Node, tree.Path) {
	switch {
	case w.Source.Has("syncWave"), !c.Source.Has("syncWaves"):
		return w.Source, tree.Path{"syncWave"}
	case c.Source.Has("syncWaves", setting):
		return c.Source, tree.Path{"syncWaves", setting}
	}
	return c.Source, tree.Path{"syncWaves"}
}

// FirstWave is the wave in which the fleet's first server starts: its trial's, if it has one.
func (f *Fleet) FirstWave() int {
	if f.HasTrial() {
		return f.SyncWave + TrialWaveOffset
	}
	return f.SyncWave
}

// AsksToVerify reports whether the input sets up the check after a sync, and that check would run.
func (f *Fleet) AsksToVerify() bool {
	return f.Source.Has("verify") && f.State != Draining && (f.Verify.Enabled == nil || *f.Verify.Enabled)
}
