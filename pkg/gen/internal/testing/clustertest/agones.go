package clustertest

import (
	"fmt"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// FleetPath is the URL path of a Fleet.
func (s *Stage) FleetPath(name string) string { return s.Path(agones.Version, "fleets", name) }

// ServerPath is the URL path of a server that Run made.
func (s *Stage) ServerPath(set string, index int) string {
	return s.Path(agones.Version, "gameservers", fmt.Sprint(set, "-", index))
}

// Run gives a live Fleet a set of its present template, with one server in each state. It returns the set's name.
// Running the same template again sets the states of the same servers.
func (s *Stage) Run(fleet string, states ...string) string {
	s.Helper()
	owner := s.Get(s.FleetPath(fleet))
	set, template := fleet+"-"+manifest.TemplateDigest(owner)[:5], owner.Get("spec", "template")
	s.Apply(`{apiVersion: agones.dev/v1, kind: GameServerSet, spec: {replicas: %d, template: %s},
		metadata: {name: %s, labels: {agones.dev/fleet: %[4]s},
			ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: %[4]s, uid: %q, controller: true}]}}`,
		len(states), template.JSON(), set, fleet, owner.Str("metadata", "uid"))
	for i, state := range states {
		s.Apply(`{apiVersion: agones.dev/v1, kind: GameServer, spec: %s, status: {state: %s},
			metadata: {name: %s-%d, labels: {agones.dev/fleet: %s, %s: %[3]s}}}`,
			template.Get("spec").JSON(), state, set, i, fleet, live.SetLabel)
	}
	return set
}

// Autoscale does what an autoscaler does when it wants a size.
func (s *Stage) Autoscale(fleet string, size int) {
	s.Helper()
	s.Patch(s.FleetPath(fleet), `spec: {replicas: %d}`, size)
	s.Patch(s.Path(agones.AutoscalingVersion, "fleetautoscalers", fleet, "status"),
		`status: {ableToScale: true, desiredReplicas: %d}`, size)
}
