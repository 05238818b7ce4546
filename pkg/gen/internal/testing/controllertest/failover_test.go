//go:build controllers && linux

package controllertest

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
)

// Both regions are on one cluster, since the suite runs no allocator service to reach another one through.
func TestAllocationsFailOverOnceTheRegionIsFull(t *testing.T) {
	s := suite.New(t, `fleets: game: {trial: false, autoscaler: null, replicas: 2}`, `regions: eu: failover: ["us"]`)
	s.Edit(`regions: us: clusters: main: server: %q`, MainServer)
	s.Install()
	eu, us := s.Region("eu"), s.Region("us")
	s.Eventually("both regions have their servers", func() bool {
		return eu.Fleet("game").Ready() == 2 && us.Fleet("game").Ready() == 2
	})

	s.Write("allocation.yaml", `
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec: {multiClusterSetting: {enabled: true}, selectors: [{matchLabels: {agones.dev/fleet: game}}]}`)
	for i, want := range []Region{eu, eu, us} {
		name := eu.Kubectl("create", "--filename=allocation.yaml", "--validate=false",
			"--output=jsonpath={.status.gameServerName}")
		if !slices.ContainsFunc(want.Servers(), func(server agones.GameServer) bool { return server.Name == name }) {
			t.Errorf("allocation %d got the server %q, which is not in %s", i+1, name, want.Namespace)
		}
	}
}
