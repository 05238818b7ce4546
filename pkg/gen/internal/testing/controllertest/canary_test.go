//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

func TestCleanupRemovesARevertedCanary(t *testing.T) {
	s := suite.New(t, `project: {trial: false, argocd: context: "main"}`)
	s.Install()
	s.Push(`fleets: game: canary: {image: "registry.example.com/game/server:2", replicas: 3}`)
	game, canary := s.Fleet("game"), s.Fleet("game-canary")
	s.Eventually("the canary is up", canary.HasReady(3))
	match, record := canary.StartMatch(), game.Record()

	s.Git("revert", "--no-commit", "HEAD")
	s.Commit()
	game.Region.Refresh()
	s.Eventually("the revert is synced", s.Synced)
	if output, code := s.TryFleetgen("status"); code != 3 || !strings.Contains(output, "orphan: Fleet game-canary") {
		t.Fatalf("status exited %d:\n%s", code, output)
	}
	if output, code := s.TryFleetgen("cleanup", "--yes"); code != 3 || !strings.Contains(output, "1 in use") {
		t.Fatalf("cleanup exited %d:\n%s", code, output)
	}
	s.Eventually("the canary takes no more matches", canary.HasReady(0))
	s.Throughout(10*time.Second, "its match goes on", match.Running)

	match.End()
	s.Fleetgen("cleanup", "--yes", "--wait", "2m")
	if game.Region.Has("fleet/game-canary") {
		t.Error("the canary is still there")
	}
	s.Fleetgen("status", "--wait", "2m")
	record.MustKeepReady(3)
}
