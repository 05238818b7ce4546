package workload

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
)

// evenWeight gives each cluster of one priority the same share. Agones never picks a cluster whose weight is 0.
const evenWeight = 100

// allocationPolicies tells the cluster's Agones where multi-cluster allocations go. The policies sync in the first
// wave, so that no trial or service can hold up a change to them.
func (c *cluster) allocationPolicies() []*manifest.Object {
	var policies []*manifest.Object
	for _, peer := range c.Cluster.Peers {
		// Names cannot hold a dot, so no two clusters get the same one. Agones tries each cluster name only once.
		name := peer.Region + "." + peer.Cluster.Name
		connection := agones.ClusterConnectionInfo{ClusterName: name, Namespace: peer.Cluster.Namespace}
		if !peer.Local {
			connection.AllocationEndpoints = []string{peer.Cluster.Allocator.Endpoint}
			connection.SecretName = peer.Cluster.Allocator.Secret
		}
		policy := &agones.GameServerAllocationPolicy{
			TypeMeta:   folder.Type(agones.MulticlusterVersion, "GameServerAllocationPolicy"),
			ObjectMeta: c.Meta(model.Metadata{Name: name}, c.Cluster.SyncWaves.Access),
			Spec: agones.GameServerAllocationPolicySpec{
				Priority: int32(peer.Priority), Weight: evenWeight, ConnectionInfo: connection,
			},
		}
		from := origin.Routes{
			"spec.connectionInfo.secretName":          origin.Nearest(peer.Cluster.Source, "allocator", "secret"),
			"spec.connectionInfo.allocationEndpoints": origin.Nearest(peer.Cluster.Source, "allocator", "endpoint"),
		}
		policies = append(policies, origin.Traced(policy, from.Or(peer.Cluster.Source)))
	}
	return policies
}
