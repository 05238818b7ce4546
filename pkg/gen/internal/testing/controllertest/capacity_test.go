//go:build controllers && linux

package controllertest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	// trialDeadline is for a trial that is meant to run out of time.
	trialDeadline = 40 * time.Second
	// retryTime is what a failed sync takes beyond its trial: three retries with their pauses, and the next sync's
	// early waves.
	retryTime = 4 * time.Minute
)

func shortTrial(fleet string) string {
	return fmt.Sprintf(`fleets: %q: trialDeadline: %q`, fleet, trialDeadline)
}

// lobby is a second fleet, of a fixed size.
const lobby = `fleets: lobby: {
	image: "registry.example.com/game/server:1"
	ports: game: containerPort: 7777
	resources: {requests: {cpu: "1", memory: "512Mi"}, limits: memory: "512Mi"}
	replicas: 2
	trialSoak: "3s"
	verify: deadline: "45s"
}`

// webService is a service with an HPA. No metrics server runs, so the HPA has no metrics.
const webService = `services: web: {
	image: "registry.example.com/game/web:1"
	ports: http: containerPort: 8080
	resources: {requests: {cpu: "100m", memory: "64Mi"}, limits: memory: "64Mi"}
	autoscaler: {minReplicas: 1, maxReplicas: 3, cpuUtilization: 70}
}`

func buffer(size, ceiling int) string {
	return fmt.Sprintf(`fleets: game: autoscaler: buffer: {bufferSize: %d, minReplicas: %[1]d, maxReplicas: %d}`,
		size, ceiling)
}

func wants(f Fleet, size int32) func() bool {
	return func() bool {
		replicas := f.Get().Spec.Replicas
		return replicas != nil && *replicas == size
	}
}

func TestEditsBesideTheTemplateRunNoTrial(t *testing.T) {
	s := suite.New(t, lobby)
	s.Install()
	gameTrials, lobbyTrials := s.Fleet("game").Trials().Record(), s.Fleet("lobby").Trials().Record()

	s.Push(buffer(4, 12), `fleets: lobby: replicas: 3`, `fleets: game: trialDeadline: "4m"`)
	s.WaitSynced()
	s.Push(webService, `services: web: {autoscaler: null, replicas: 1}`, `fleets: lobby: state: "draining"`)
	s.WaitSynced()
	s.Push(Build("game", "2"), `fleets: lobby: state: null`)
	s.WaitSynced()

	if started := gameTrials.Started(); len(started) != 1 || started[0] != "2" {
		t.Errorf("game ran trials of %v; want only one, of its new build", started)
	}
	lobbyTrials.MustNotStart("1")
}

func TestCapacityEditsLandOnAFullCluster(t *testing.T) {
	s := suite.New(t, buffer(3, 4))
	s.Region("eu").SetRoom(4)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	s.Eventually("the cluster is full", game.HasReady(3))

	s.Push(buffer(5, 8))
	s.Within(time.Minute, "the raise has landed", wants(game, 6))
	s.Push(buffer(3, 4))
	s.Within(2*time.Minute, "the lowering has landed", wants(game, 4))
	s.Fleetgen("region", "drain", "eu")
	s.Push()
	s.Within(2*time.Minute, "the drain has landed", game.HasReady(0))
	s.WaitSynced()
}

func TestAutoscalerEditLandsBehindABadBuild(t *testing.T) {
	s := suite.New(t, lobby)
	s.Install()
	s.Push(Build("lobby", "2-never-ready"), shortTrial("lobby"))
	s.Eventually("the trial has started", onTrial(s.Fleet("lobby")))

	s.Push(buffer(5, 10))
	s.Within(trialDeadline+retryTime, "the raise has landed", wants(s.Fleet("game"), 5))
}

func TestFixedSizeEditLandsBehindABadBuild(t *testing.T) {
	s := suite.New(t, lobby)
	s.Install()
	record := s.Fleet("game").Record()
	s.Push(Build("game", "2-never-ready"), shortTrial("game"))
	s.Eventually("the trial has started", onTrial(s.Fleet("game")))

	s.Push(`fleets: lobby: replicas: 4`)
	s.Within(2*trialDeadline+retryTime, "the raise has landed", wants(s.Fleet("lobby"), 4))
	record.MustNotStart("2-never-ready")
}

func TestDrainLandsBehindABadBuild(t *testing.T) {
	s := suite.New(t, lobby)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()

	s.Push(Build("lobby", "2-never-ready"), `fleets: game: state: "draining"`)
	s.Within(time.Minute, "the drain has landed", game.HasReady(0))
	s.Throughout(15*time.Second, "no autoscaler refills the fleet", game.HasReady(0))
}

// With the check, a sync waits for the HPA and fails, so the next commit waits for that sync's retries.
func TestAnHPAWithNoMetricsHoldsNoEditBackForLong(t *testing.T) {
	t.Parallel()
	for check, limit := range map[bool]time.Duration{false: time.Minute, true: retryTime + time.Minute} {
		t.Run(fmt.Sprint("check ", check), func(t *testing.T) {
			s := suite.New(t, lobby, webService, fmt.Sprintf("allFleets: verify: enabled: %t", check))
			s.Push()
			game := s.Fleet("game")
			s.Eventually("the buffer is full", game.HasReady(3))
			s.Eventually("the HPA has no metrics", func() bool {
				return strings.Contains(game.Region.Kubectl("get", "hpa", "--output=yaml"), "FailedGetResourceMetric")
			})

			s.Push(buffer(4, 10), `fleets: lobby: replicas: 3`)
			s.Within(limit, "the buffer's raise has landed", wants(game, 4))
			s.Within(limit, "the fixed size's raise has landed", wants(s.Fleet("lobby"), 3))
		})
	}
}
