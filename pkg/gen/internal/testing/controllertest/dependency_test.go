//go:build controllers && linux

package controllertest

import (
	"testing"
	"time"
)

// The commit that removes the ConfigMap fails its trial, so the Fleet keeps the template that needs it.
func TestRemovedConfigMapOutlivesTheServersThatUseIt(t *testing.T) {
	s := suite.New(t, `
		objects: settings: {apiVersion: "v1", kind: "ConfigMap", data: mode: "duel"}
		fleets: game: env: MODE: configMapKeyRef: {name: "settings", key: "mode"}`)
	s.Install()
	game := s.Fleet("game")

	s.Push(Build("game", "2-crashes"), `objects: null, fleets: game: env: null`)
	s.Eventually("the trial has failed", game.Region.SyncHasFailed)
	game.StartMatch()
	s.Eventually("a new server of the old build has started", game.HasReady(3))

	s.Push(Build("game", "3"))
	s.Eventually("the fix is live", game.Runs("3"))
	s.WaitSynced()
	if !game.Region.Has("configmap/settings") {
		t.Error("the ConfigMap was pruned during a match that uses it")
	}
}

func TestFirstCountKeepsTheLiveCountAfterItsIgnoreRule(t *testing.T) {
	s := suite.New(t, `project: trial: false`)
	s.UseRootApplication()
	s.Install()
	game := s.Fleet("game")
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Push(`project: argocd: {
		syncOptions: ["RespectIgnoreDifferences=true"]
		ignoreDifferences: [{group: "agones.dev", kind: "Fleet", name: "game", jsonPointers: ["/spec/replicas"]}]
	}`)
	s.WaitSynced()
	s.Push(`project: argocd: null, fleets: game: {replicas: 0, labels: resynced: "yes"}`)
	s.WaitSynced()
	record.MustKeepReady(3)
}

func TestEndedScheduleHoldsNoReleaseBack(t *testing.T) {
	s := suite.New(t) // This waits for the scenario's turn, so the end is chosen afterwards.
	end := time.Now().Add(90 * time.Second)
	s.Edit(`fleets: game: autoscaler: schedules: launch: {
		between: {start: "2001-01-01T00:00:00Z", end: %q}
		buffer: {bufferSize: 3, maxReplicas: 10}
	}`, end.UTC().Format(time.RFC3339))
	s.Install()
	s.Eventually("the schedule has ended", func() bool { return time.Now().After(end) })

	s.Push(Build("game", "2"))
	s.Eventually("the new build is live", s.Fleet("game").Runs("2"))
	s.WaitSynced()
}
