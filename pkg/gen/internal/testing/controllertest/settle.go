//go:build (controllers || containers) && linux

package controllertest

import (
	"k8s.io/utils/ptr"

	"fleetgen/pkg/gen/internal/agones"
)

// settled reports whether Agones has finished with every Fleet. An Application can read Healthy before that.
func (s *Scenario) settled() bool {
	for _, app := range s.Applications() {
		region := Region{s: s, Namespace: app.Spec.Destination.Namespace}
		autoscalers, err := s.cluster.Autoscalers.List(region.Namespace)
		s.must(err)
		for _, autoscaler := range autoscalers {
			size := ptr.Deref(region.Fleet(autoscaler.Spec.FleetName).Get().Spec.Replicas, 0)
			if size == 0 || size != autoscaler.Status.DesiredReplicas {
				return false
			}
		}
		fleets, err := s.cluster.Fleets.List(region.Namespace)
		s.must(err)
		for _, fleet := range fleets {
			if !region.Fleet(fleet.Name).settled(fleet) {
				return false
			}
		}
	}
	return true
}

// settled reports whether the fleet has all the servers that it wants, and none that is starting or stopping.
func (f Fleet) settled(live agones.Fleet) bool {
	servers := f.Servers()
	inMatch := 0
	for _, server := range servers {
		if server.Status.State == "Allocated" {
			inMatch++
		} else if !isReady(server) || BuildOf(server.Spec) != BuildOf(live.Spec.Template.Spec) {
			return false
		}
	}
	return len(servers) == max(inMatch, int(ptr.Deref(live.Spec.Replicas, 0)))
}
