//go:build (controllers || containers) && linux

package controllertest

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
)

// Match is an Allocated server. The test fails if the match is over when the scenario ends, unless End or MayEnd
// was called.
type Match struct {
	region Region
	// Server is the GameServer's name.
	Server string
	mayEnd bool
}

// StartMatch allocates one of the fleet's servers, and waits for one if need be.
func (f Fleet) StartMatch() *Match {
	f.Region.s.t.Helper()
	return f.Region.StartMatch(agones.FleetLabel + "=" + f.Name)
}

// StartMatch asks Agones's allocation API until it gives a server. The selector is written as for kubectl:
// "", "mode=ranked" or "mode notin (casual)".
func (r Region) StartMatch(selector string) *Match {
	r.s.t.Helper()
	parsed, err := metav1.ParseToLabelSelector(selector)
	r.s.must(err)
	match := &Match{region: r}
	r.s.Eventually("a match has started", func() bool {
		request := k8s.Allocation{TypeMeta: metav1.TypeMeta{APIVersion: k8s.AllocationVersion, Kind: "GameServerAllocation"}}
		request.Spec.Selectors = []metav1.LabelSelector{*parsed}
		r.s.must(r.s.cluster.Allocations.Post(r.Namespace, "", &request))
		match.Server = request.Status.GameServerName
		return request.Status.State == "Allocated"
	})
	r.s.Eventually(match.Server+" is Allocated", match.Running)
	r.s.t.Cleanup(func() {
		if !match.mayEnd && !match.Running() {
			r.s.t.Errorf("the match on %s was ended", match.Server)
		}
	})
	return match
}

// Get returns the match's server, or an empty one if it is gone.
func (m *Match) Get() agones.GameServer {
	for _, server := range m.region.Servers() {
		if server.Name == m.Server {
			return server
		}
	}
	return agones.GameServer{}
}

// Running reports whether the match goes on.
func (m *Match) Running() bool {
	server := m.Get()
	return server.Status.State == "Allocated" && server.DeletionTimestamp == nil
}

// MayEnd lets the scenario end the match by other means.
func (m *Match) MayEnd() { m.mayEnd = true }

// End does what a game does when its players leave: it calls the SDK's Shutdown. The match must still be running.
func (m *Match) End() {
	t := m.region.s.t
	t.Helper()
	if !m.Running() {
		t.Fatalf("the match on %s was ended", m.Server)
	}
	m.MayEnd()
	m.setStatus(`{"state": "Shutdown"}`)
}

// SetCounter sets one of the server's counters, as the game would through the SDK.
func (m *Match) SetCounter(key string, count int) {
	m.region.s.t.Helper()
	m.setStatus(fmt.Sprintf(`{"counters": {%q: {"count": %d}}}`, key, count))
}

func (m *Match) setStatus(status string) {
	s := m.region.s
	s.t.Helper()
	patch := json.RawMessage(`{"status": ` + status + `}`)
	s.must(s.cluster.GameServers.Patch(m.region.Namespace, m.Server, types.MergePatchType, patch))
}
