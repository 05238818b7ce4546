package agones

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Port policies. An empty policy means Dynamic.
const (
	Dynamic     = "Dynamic"
	Static      = "Static"
	Passthrough = "Passthrough"
	None        = "None"
)

// GameServer is one dedicated server and its pod.
type GameServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              GameServerSpec   `json:"spec" schema:"required"`
	Status            GameServerStatus `json:"status,omitzero"`
}

// GameServerTemplateSpec is what a Fleet makes GameServers from.
type GameServerTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              GameServerSpec `json:"spec" schema:"required"`
}

// GameServerSpec describes a server.
type GameServerSpec struct {
	Container         string                 `json:"container,omitempty" schema:"max=63,format=label"`
	Ports             []GameServerPort       `json:"ports,omitempty"`
	Health            Health                 `json:"health,omitzero"`
	Scheduling        string                 `json:"scheduling,omitempty" schema:"enum=Packed|Distributed"`
	SdkServer         SdkServer              `json:"sdkServer,omitzero"`
	Players           *PlayersSpec           `json:"players,omitempty"`
	Counters          map[string]Counter     `json:"counters,omitempty" schema:"max=1000"`
	Lists             map[string]List        `json:"lists,omitempty" schema:"max=1000"`
	Eviction          *Eviction              `json:"eviction,omitempty"`
	ImmutableReplicas *int32                 `json:"immutableReplicas,omitempty" schema:"min=1,max=1"`
	Template          corev1.PodTemplateSpec `json:"template" schema:"required"`
}

// GameServerPort is a port that Agones advertises to players.
type GameServerPort struct {
	Name          string `json:"name,omitempty"`
	PortPolicy    string `json:"portPolicy,omitempty" schema:"enum=Dynamic|Static|Passthrough|None"`
	Range         string `json:"range,omitempty"`
	Container     string `json:"container,omitempty"`
	ContainerPort int32  `json:"containerPort,omitempty" schema:"min=1,max=65535"`
	HostPort      int32  `json:"hostPort,omitempty" schema:"min=1,max=65535"`
	Protocol      string `json:"protocol,omitempty" schema:"enum=UDP|TCP|TCPUDP"`
}

// OnHost reports whether the port takes a port of the node.
func (p GameServerPort) OnHost() bool { return p.PortPolicy != None }

// Health configures the SDK's health pings.
type Health struct {
	Disabled            bool  `json:"disabled,omitempty"`
	InitialDelaySeconds int32 `json:"initialDelaySeconds,omitempty" schema:"min=0"`
	PeriodSeconds       int32 `json:"periodSeconds,omitempty" schema:"min=0"`
	FailureThreshold    int32 `json:"failureThreshold,omitempty" schema:"min=1"`
}

// SdkServer configures the sidecar that Agones adds.
type SdkServer struct {
	LogLevel string `json:"logLevel,omitempty" schema:"enum=Error|Info|Debug|Trace"`
	GRPCPort int32  `json:"grpcPort,omitempty" schema:"min=1,max=65535"`
	HTTPPort int32  `json:"httpPort,omitempty" schema:"min=1,max=65535"`
}

// PlayersSpec configures alpha player tracking.
type PlayersSpec struct {
	InitialCapacity int64 `json:"initialCapacity,omitempty" schema:"min=0"`
}

// DefaultCapacity is the capacity of a counter or list that names none.
const DefaultCapacity = 1000

// Capacity is a counter's or a list's capacity as Agones stores it.
func Capacity(written *int64) int64 {
	if written == nil {
		return DefaultCapacity
	}
	return *written
}

// Counter is a named count on a server.
type Counter struct {
	Count    int64  `json:"count,omitempty" schema:"min=0"`
	Capacity *int64 `json:"capacity,omitempty" schema:"min=0"`
}

// List is a named set of values on a server.
type List struct {
	Capacity *int64   `json:"capacity,omitempty" schema:"min=0,max=1000"`
	Values   []string `json:"values,omitempty" schema:"max=1000,unique"`
}

// Eviction says when a server's pod may be evicted.
type Eviction struct {
	Safe string `json:"safe,omitempty" schema:"enum=Always|OnUpgrade|Never"`
}

// GameServerStatus is what Agones reports about a server.
type GameServerStatus struct {
	State             string                 `json:"state,omitempty"`
	Ports             []GameServerStatusPort `json:"ports,omitempty"`
	Address           string                 `json:"address,omitempty"`
	Addresses         []corev1.NodeAddress   `json:"addresses,omitempty"`
	NodeName          string                 `json:"nodeName,omitempty"`
	ReservedUntil     *metav1.Time           `json:"reservedUntil,omitempty"`
	Players           *PlayerStatus          `json:"players,omitempty"`
	Counters          map[string]Counter     `json:"counters,omitempty"`
	Lists             map[string]List        `json:"lists,omitempty"`
	Eviction          *Eviction              `json:"eviction,omitempty"`
	ImmutableReplicas *int32                 `json:"immutableReplicas,omitempty"`
}

// GameServerStatusPort is a port as it is advertised.
type GameServerStatusPort struct {
	Name string `json:"name,omitempty"`
	Port int32  `json:"port"`
}

// PlayerStatus is alpha player tracking on one server.
type PlayerStatus struct {
	PlayerTotals `json:",inline"`
	IDs          []string `json:"ids,omitempty"`
}
