//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

func TestFirstInstallDoesNotFlap(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")
	s.Eventually("the buffer is full", game.HasReady(3))
	lastSync := game.Region.Sync().StartedAt

	game.StartMatch()
	s.Eventually("the buffer is full again", game.HasReady(3))
	s.Throughout(20*time.Second, "Argo CD finds nothing to heal", func() bool {
		return game.Region.Application().Status.Sync.Status == "Synced" && game.Region.Sync().StartedAt == lastSync
	})
}

func TestGoodBuildReplacesOnlyIdleServers(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Push(Build("game", "2"))
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
	record.MustKeepReady(1)
}

func TestGoodBuildOnOldAgones(t *testing.T) {
	s := suite.New(t)
	s.UseOldAgones()
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()

	s.Push(Build("game", "2"))
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
}

func TestHooksRunUnderTheirOwnAccounts(t *testing.T) {
	s := suite.New(t, `project: hookImage: "`+HookImage+`"`, `fleets: game: drain: grace: "10s"`)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()

	s.Push(Build("game", "2"))
	s.Eventually("the match is told to wind down", func() bool { return match.Get().Labels["fleetgen/draining"] == "true" })
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
	if logs := game.Region.Logs("game-verify"); !strings.Contains(logs, "Ready") {
		t.Errorf("the check did not report Ready servers:\n%s", logs)
	}
}
