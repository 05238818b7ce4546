// Package live interprets what Agones and Argo CD write on a running cluster.
package live

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/agones"
)

// SetLabel is how Agones names a server's GameServerSet.
const SetLabel = "agones.dev/gameserverset"

// States of a GameServer.
const (
	Ready     = "Ready"
	Allocated = "Allocated"
	Reserved  = "Reserved"
	Shutdown  = "Shutdown"
	Unhealthy = "Unhealthy"
	Error     = "Error"
)

// Server is as much of a GameServer as fleetgen reads. A cluster may have tens of thousands.
type Server struct {
	Metadata struct {
		Name              string            `json:"name"`
		UID               types.UID         `json:"uid"`
		Labels            map[string]string `json:"labels"`
		DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
	} `json:"metadata"`
	Status struct {
		State    string                    `json:"state"`
		NodeName string                    `json:"nodeName"`
		Counters map[string]agones.Counter `json:"counters"`
		Lists    map[string]agones.List    `json:"lists"`
	} `json:"status"`
}

// Fleet is the name of the server's Fleet, or "" for a server that stands alone.
func (s Server) Fleet() string { return s.Metadata.Labels[agones.FleetLabel] }

// Set is the name of the server's GameServerSet.
func (s Server) Set() string { return s.Metadata.Labels[SetLabel] }

// State is the server's state, except that one being deleted no longer counts as Ready, Allocated or Reserved.
func (s Server) State() string {
	state := cmp.Or(s.Status.State, "Creating")
	if s.Metadata.DeletionTimestamp != nil && (state == Ready || state == Allocated || state == Reserved) {
		return Shutdown
	}
	return state
}

// Meaning says why a server stays in a state, and what to look at. It is empty for a server that is up.
func Meaning(state string) string {
	switch state {
	case "PortAllocation", "Creating", "RequestReady":
		return "waiting for the Agones controller"
	case "Starting":
		return "the pod has no node; look for a lack of room, of free ports or of matching nodes"
	case "Scheduled":
		return "the pod has a node, but the game has not called Ready; " +
			"look at the image pull, the game's log and the SDK account's binding"
	case Unhealthy:
		return "the game crashed or missed its health pings"
	case Shutdown:
		return "the game exited or was removed"
	case Error:
		return "the pod was refused"
	}
	return ""
}
