package hook

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/api/agones"
)

// setLabel is how Agones names a server's GameServerSet.
const setLabel = "agones.dev/gameserverset"

// States of a GameServer.
const (
	ready     = "Ready"
	allocated = "Allocated"
)

// server is as much of a GameServer as hooks read.
type server struct {
	Metadata struct {
		Name              string            `json:"name"`
		UID               types.UID         `json:"uid"`
		Labels            map[string]string `json:"labels"`
		DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
	} `json:"metadata"`
	Status struct {
		State    string                    `json:"state"`
		Counters map[string]agones.Counter `json:"counters"`
		Lists    map[string]agones.List    `json:"lists"`
	} `json:"status"`
}

func (s server) set() string { return s.Metadata.Labels[setLabel] }

// state is the server's state, except that one being deleted no longer counts as Ready or Allocated.
func (s server) state() string {
	switch state := s.Status.State; {
	case state == "":
		return "Creating"
	case s.Metadata.DeletionTimestamp != nil && (state == ready || state == allocated):
		return "Shutdown"
	default:
		return state
	}
}

// build adds up GameServerSets.
type build struct {
	sets map[string]bool
	// busy counts Allocated and Reserved servers. Agones never takes those away.
	wanted, existing, ready, busy int32
}

// starting counts servers that are wanted or exist, and are not up. Servers that crash
// drop out of a set's status at once, so the wanted count must take part.
func (b build) starting() int32 { return max(b.wanted, b.existing) - b.ready - b.busy }

// splitBuilds tells a Fleet's sets of one template from the rest, the way Agones does:
// by the template itself, which therefore needs no label.
func splitBuilds(fleet *agones.Fleet, sets []agones.GameServerSet, digest string) (current, old build) {
	current.sets, old.sets = map[string]bool{}, map[string]bool{}
	for _, set := range sets {
		if owner := metav1.GetControllerOf(&set); owner != nil && owner.UID != fleet.UID {
			continue // left by an earlier Fleet of this name
		}
		b := &old
		if set.Spec.Template.Digest() == digest {
			b = &current
		}
		b.sets[set.Name] = true
		b.wanted += set.Spec.Replicas
		b.existing += set.Status.Replicas
		b.ready += set.Status.ReadyReplicas
		b.busy += set.Status.AllocatedReplicas + set.Status.ReservedReplicas
	}
	return current, old
}
