//go:build controllers && linux

package controllertest

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

// launchDay is a ramp, a spike and a drop.
func launchDay() Demand {
	return Demand{{0, 0}, {40, 4}, {65, 4}, {66, 14}, {135, 14}, {136, 2}, {160, 2}}
}

const launchMatch = 120 * time.Second

func TestSimulatorAgreesWithABufferAutoscaler(t *testing.T) {
	s := suite.New(t, `fleets: game: autoscaler: buffer: {bufferSize: 4, minReplicas: 4, maxReplicas: 30}`)
	compareWithSimulator(s, launchDay(), 1, 4)
}

func TestSimulatorAgreesWithACounterAutoscaler(t *testing.T) {
	s := suite.New(t, `fleets: game: {
		counters: rooms: capacity: 4
		autoscaler: {buffer: null, counter: {key: "rooms", bufferSize: 12, minCapacity: 12, maxCapacity: 120}}
	}`)
	compareWithSimulator(s, launchDay().Times(3), 4, 3)
}

// compareWithSimulator plays the demand against the real Agones, whose servers hold that many rooms each.
func compareWithSimulator(s *Scenario, demand Demand, rooms, idleServers int) {
	s.Edit(`fleets: game: trial: false`)
	s.Edit("%s", Build("game", "1-slow"))
	s.Install()
	game := s.Fleet("game")
	s.Eventually("the buffer is full", game.HasReady(idleServers))
	record := game.Record()
	actual := game.Play(demand, launchMatch, rooms)

	s.Write("demand.csv", demand.CSV("eu", "game"))
	// Creating and scheduling a pod takes longer on a busy machine, so the boot time is measured.
	boot := record.MeanBoot().Round(time.Second)
	var result struct{ Fleets []Played }
	s.must(json.Unmarshal([]byte(s.Fleetgen("simulate", "--demand=demand.csv", "--format=json",
		fmt.Sprint("--boot=", boot), fmt.Sprint("--match=", launchMatch))), &result))
	simulated := result.Fleets[0]

	s.Logf("real: %+v, simulated: %+v, boot: %s", actual, simulated, boot)
	near := func(actual, simulated int) bool { return max(actual-simulated, simulated-actual) <= max(actual/10, 2) }
	if actual.Waited == 0 || !near(actual.Waited, simulated.Waited) || !near(actual.PeakServers, simulated.PeakServers) {
		s.t.Errorf("Agones gave %+v, and the simulator %+v", actual, simulated)
	}
}
