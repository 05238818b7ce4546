package hook

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
)

// build is the sum of some GameServerSets: those of one template, or all the others.
type build struct {
	sets map[string]bool
	// busy counts Allocated and Reserved servers. Agones never takes those away.
	wanted, existing, ready, busy int32
}

// starting counts the servers that are not up yet. It also looks at the wanted count, because a server that crashes
// leaves its set's status at once.
func (b build) starting() int32 { return max(b.wanted, b.existing) - b.ready - b.busy }

// splitBuilds separates the Fleet's sets whose template has the digest from the other sets. Like Agones, splitBuilds
// compares the templates themselves, so the sets need no label.
func splitBuilds(fleet *agones.Fleet, sets []agones.GameServerSet, digest string) (current, old build) {
	current.sets, old.sets = map[string]bool{}, map[string]bool{}
	for _, set := range sets {
		owner := metav1.GetControllerOf(&set)
		if owner != nil && owner.UID != fleet.UID {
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
