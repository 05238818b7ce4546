//go:build containers && linux

package containertest

import (
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest"
)

func TestBadBuildsNeverReachTheFleet(t *testing.T) {
	needAgones(t)
	t.Parallel()
	// reason and log are regular expressions for the trial's verdict, and for the log that it quotes.
	for name, c := range map[string]struct{ build, more, reason, log string }{
		"late crash": {
			build: "2-crashes-late", reason: `exited with code 1, \d+s after Ready`, log: "the world is corrupt",
		},
		"missed pings":  {build: "2-sends-no-pings", reason: "missed its health pings", log: "ready"},
		"exit 0":        {build: "2-exits", reason: "the game exited (with code 0|or called Shutdown)", log: "nothing to do"},
		"out of memory": {build: "2-leaks", reason: "the game ran out of memory", log: "ready"},
		"crashing sidecar": {
			build: "2", more: `fleets: game: sidecars: maps: image: "` + Game + `:2-crashes"`,
			reason: "the container maps exited with code 1", log: "the map is missing",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, noTrial)
			s.Install()
			game := s.Fleet("game")
			play(t, game)
			s.Eventually("the buffer is full", game.HasReady(2))
			record := game.Record()

			s.Push(controllertest.Build("game", c.build), c.more, defaultTrial)
			s.Eventually("the sync fails", game.Region.SyncHasFailed)
			MustMatch(t, game.Region.Logs("fleetgen-trial"), "(?s)"+c.reason+".*log: [^\n]*"+c.log)
			status, _ := s.TryFleetgen("status")
			MustMatch(t, status, c.reason)
			record.MustKeepReady(2)
			record.MustNotStart(c.build)
		})
	}
}

// A pod that requests no processor time gets almost none of it beside pods that do.
func TestTrialOnABusyNode(t *testing.T) {
	needAgones(t)
	s := suite.NewAlone(t, SmallGame, noTrial,
		`services: burner: {image: "`+Game+`:1-burns", resources: requests: {cpu: "1", memory: "16Mi"}}`)
	s.Install()
	game := s.Fleet("game")
	play(t, game)

	s.Push(controllertest.Build("game", "2"), quickTrial)
	s.Within(90*time.Second, "the new build is live", game.Runs("2"))
	if game.Region.SyncHasFailed() {
		t.Errorf("the sync failed: %s", game.Region.Sync().Message)
	}
	MustMatch(t, game.Region.Logs("fleetgen-trial"), "the trial passed")
}
