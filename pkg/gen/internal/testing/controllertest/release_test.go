//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

// noTrial saves time in a scenario that has nothing to do with trials or the check after a sync.
const noTrial = `project: trial: false, fleets: game: verify: enabled: false`

func TestFirstInstallDoesNotFlap(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")
	s.Eventually("the buffer is full", game.HasReady(3))
	needsNoSync := game.Region.NeedsNoSync()

	game.StartMatch()
	s.Eventually("the buffer is full again", game.HasReady(3))
	s.Throughout(20*time.Second, "Argo CD finds nothing to heal", needsNoSync)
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

func TestCanaryRunsBesideItsFleet(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game, canary := s.Fleet("game"), s.Fleet("game-canary")
	record := game.Record()

	s.Push(`fleets: game: canary: {image: "registry.example.com/game/server:2", replicas: 2}`)
	s.Eventually("the canary is up", canary.Runs("2"))
	canary.StartMatch()

	s.Push(`fleets: game: canary: state: "draining"`)
	s.WaitSynced()
	s.Eventually("the canary takes no more matches", canary.HasReady(0))
	record.MustKeepReady(3)
	record.MustNotStart("2")
}

// Agones fills in the strategy only when a Fleet is created, and refuses half of one later.
func TestStrategyCanChangeBothWays(t *testing.T) {
	s := suite.New(t, noTrial, `fleets: game: strategy: type: "Recreate"`)
	s.Install()
	record := s.Fleet("game").Record()

	s.Push(`fleets: game: strategy: null`)
	s.WaitSynced()
	s.Push(`fleets: game: strategy: type: "Recreate"`)
	s.WaitSynced()
	record.MustKeepReady(3)
}

// This is why there is a trial. Agones counts a new server that is shutting down as available, so it takes another
// step whenever the new servers crash together.
func TestCrashingBuildEatsIntoAFleetThatHasNoTrial(t *testing.T) {
	s := suite.New(t, noTrial)
	s.Install()
	game := s.Fleet("game")
	record := game.Record()

	s.Push(Build("game", "2-crashes"))
	s.Eventually("the roll has gone past its first step", func() bool { return record.LowestReady() < 2 })
	s.Push(Build("game", "1"))
	s.Eventually("the revert is live", game.Runs("1"))
}

func TestHooksRunUnderTheirOwnAccounts(t *testing.T) {
	s := suite.New(t, `fleets: game: drain: grace: "10s"`)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()

	s.Push(Build("game", "2"))
	s.Eventually("the match is told to wind down", func() bool {
		return match.Get().Labels["fleetgen/draining"] == "true"
	})
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
	if logs := game.Region.Logs("game-verify"); !strings.Contains(logs, "Ready") {
		t.Errorf("the check did not report Ready servers:\n%s", logs)
	}
}
