//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

func TestSyncKeepsTheAutoscalersCount(t *testing.T) {
	s := suite.New(t, noTrial)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Push(`fleets: game: labels: team: "blue"`)
	s.WaitSynced()
	record.MustKeepReady(3)
	record.MustNotStart("1")
}

func TestFixedFleetBecomesAutoscaledAndBack(t *testing.T) {
	s := suite.New(t, `fleets: game: {autoscaler: null, replicas: 3}`)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	record := game.Record()

	s.Push(`fleets: game: autoscaler: buffer: {bufferSize: 4, maxReplicas: 10}`)
	s.Eventually("the autoscaler has filled its buffer", game.HasReady(4))
	s.WaitSynced()

	s.Push(`fleets: game: {autoscaler: null, replicas: 4}`)
	s.Eventually("the fleet has the size in git", game.HasReady(3))
	s.WaitSynced()
	record.MustKeepReady(2)
}

func TestSelfHealUndoesAManualScale(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: {autoscaler: null, replicas: 3}`)
	s.Install()
	game := s.Fleet("game")

	game.Region.Kubectl("scale", "fleet/game", "--replicas=5")
	s.Eventually("the fleet has the size in git", func() bool { return *game.Get().Spec.Replicas == 3 })
}

// Agones writes the whole Fleet back at each scaling step, in its own spelling.
func TestValuesThatAgonesRespellsCauseNoDrift(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: {
		resources: {requests: {cpu: "0.5", memory: "1024Mi"}, limits: memory: "1024Mi"}
		health: disabled: false
		env: EMPTY: ""
	}`)
	s.Install()
	game := s.Fleet("game")

	game.StartMatch()
	s.Eventually("the fleet has grown", game.HasReady(3))
	game.Region.Refresh()
	s.Throughout(15*time.Second, "Argo CD finds nothing to heal", game.Region.NeedsNoSync())
}

func TestCounterAutoscalerKeepsRoomFree(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: {
		counters: rooms: capacity: 4
		autoscaler: {buffer: null, counter: {key: "rooms", bufferSize: 8, minCapacity: 8, maxCapacity: 40}}
	}`)
	s.Install()
	game := s.Fleet("game")

	game.StartMatch().SetCounter("rooms", 4)
	s.Eventually("a third server makes up for the full one", func() bool { return len(game.Servers()) == 3 })
}

func TestDefaultStepIsAQuarterOfTheReadyServers(t *testing.T) {
	s := suite.New(t, `fleets: game: {trial: false, autoscaler: null, replicas: 12}`)
	s.Install()
	game := s.Fleet("game")
	for range 4 {
		game.StartMatch()
	}
	record := game.Record()

	// This build stalls the roll at its first step. A quarter of the whole fleet would be three servers.
	s.Push(Build("game", "2-never-ready"))
	s.Eventually("two of the eight Ready servers are gone", game.HasReady(6))
	s.Throughout(15*time.Second, "no more go", func() bool { return record.LowestReady() == 6 })
}

func TestRollEmptiesAPoolOfOneAsPlanSays(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: autoscaler: buffer: {bufferSize: 1, minReplicas: 1}`)
	s.Install()
	game := s.Fleet("game")
	record := game.Record()

	s.Edit("%s", Build("game", "2-slow"))
	if plan := s.Fleetgen("plan"); !strings.Contains(plan, "empties-pool") {
		t.Errorf("plan does not warn of the empty pool:\n%s", plan)
	}
	s.Push()
	s.Eventually("the new build is live", game.Runs("2-slow"))
	if record.LowestReady() != 0 {
		t.Error("the pool was never empty, so the warning is wrong")
	}
}

func TestRollKeepsAServerReadyInAPoolOfTwo(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: autoscaler: buffer: {bufferSize: 2, minReplicas: 2}`)
	s.Install()
	game := s.Fleet("game")
	record := game.Record()

	s.Push(Build("game", "2-slow"))
	s.Eventually("the new build is live", game.Runs("2-slow"))
	record.MustKeepReady(1)
}
