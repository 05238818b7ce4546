//go:build (controllers || containers) && linux

package controllertest

import (
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

// Build is a change for Edit or Push that gives a fleet another image tag. The stand-in kubelet misbehaves for a tag
// that ends in -crashes or another of the endings in kubelet/images.go.
func Build(fleet, tag string) string {
	return fmt.Sprintf(`fleets: %q: image: "registry.example.com/game/server:%s"`, fleet, tag)
}

// Fleet is one Fleet on the cluster.
type Fleet struct {
	Region Region
	Name   string
	// label is the one that holds Name on the servers.
	label string
}

// Fleet returns a fleet of the region eu.
func (s *Scenario) Fleet(name string) Fleet { return s.Region("eu").Fleet(name) }

// Fleet returns a fleet of the region.
func (r Region) Fleet(name string) Fleet { return Fleet{r, name, agones.FleetLabel} }

// Trials stands for the servers of the fleet's trials, which belong to no Fleet.
func (f Fleet) Trials() Fleet { return Fleet{f.Region, f.Name, manifest.TrialLabel} }

// Get reads the Fleet, or returns an empty one if there is none.
func (f Fleet) Get() agones.Fleet {
	fleet, err := f.Region.s.cluster.Fleets.Get(f.Region.Namespace, f.Name)
	if !apierrors.IsNotFound(err) {
		f.Region.s.must(err)
	}
	return fleet
}

// Servers returns the fleet's servers that are not being deleted.
func (f Fleet) Servers() []agones.GameServer {
	return slices.DeleteFunc(f.Region.Servers(), func(server agones.GameServer) bool {
		return !f.owns(server) || server.DeletionTimestamp != nil
	})
}

// Ready counts the fleet's Ready servers.
func (f Fleet) Ready() int {
	return len(slices.DeleteFunc(f.Servers(), func(server agones.GameServer) bool { return !isReady(server) }))
}

// HasReady returns the condition that the fleet has exactly that many Ready servers.
func (f Fleet) HasReady(count int) func() bool {
	return func() bool { return f.Ready() == count }
}

// IsStarting reports whether one of the fleet's servers is on a node and has not called Ready yet.
func (f Fleet) IsStarting() bool {
	return slices.ContainsFunc(f.Servers(), func(server agones.GameServer) bool {
		return server.Status.State == "Scheduled"
	})
}

// Runs returns the condition that a release is over: some servers are Ready, and all that are not in a match are
// Ready and have that image tag.
func (f Fleet) Runs(build string) func() bool {
	return func() bool {
		return f.Ready() > 0 && !slices.ContainsFunc(f.Servers(), func(server agones.GameServer) bool {
			return server.Status.State != "Allocated" && (!isReady(server) || BuildOf(server.Spec) != build)
		})
	}
}

func (f Fleet) owns(server agones.GameServer) bool { return server.Labels[f.label] == f.Name }

func isReady(server agones.GameServer) bool {
	return server.Status.State == "Ready" && server.DeletionTimestamp == nil
}
