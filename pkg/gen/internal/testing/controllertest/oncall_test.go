//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

func TestScaleRaisesAFleetUnderAScheduleAndEnds(t *testing.T) {
	s := suite.New(t, noTrial,
		`fleets: game: autoscaler: schedules: launch: {between: end: "2150-01-01T00:00:00Z", buffer: bufferSize: 4}`)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	s.Eventually("the schedule's buffer is full", game.HasReady(4))
	record := game.Record()

	s.Fleetgen("scale", "game", "--region", "eu", "--buffer", "7", "--for", "75s")
	s.Push()
	s.Eventually("the fleet has grown", game.HasReady(7))
	s.Within(2*time.Minute, "the fleet falls back, with no commit", game.HasReady(4))
	record.MustKeepReady(4)

	s.Push(`fleets: game: autoscaler: schedules: launch: buffer: bufferSize: 5`)
	s.Eventually("Agones takes a later change", game.HasReady(5))
	s.WaitSynced()
}

func TestDrainResumeRemoveAndCleanUpARegion(t *testing.T) {
	s := suite.New(t, noTrial, `project: argocd: context: "main"
		regions: us: clusters: main: server: "`+SecondServer+`"`)
	s.Install()
	us := s.Region("us").Fleet("game")
	s.Fleetgen("region", "drain", "us")
	s.Push()
	s.Eventually("the region has drained", us.HasReady(0))
	s.Fleetgen("region", "resume", "us")
	s.Push()
	s.Eventually("the region is back", us.HasReady(3))

	s.Fleetgen("region", "drain", "us")
	s.Push()
	s.Eventually("the region has drained again", us.HasReady(0))
	s.Fleetgen("region", "remove", "us")
	s.Push()
	if output := s.Fleetgen("cleanup", "--region", "us", "--yes", "--wait", "2m"); us.Region.Has("fleet/game") ||
		us.Region.Has("serviceaccount/agones-sdk") || !strings.Contains(output, "nothing is left") {
		t.Errorf("something is left:\n%s", output)
	}
	if s.Fleet("game").Ready() != 3 {
		t.Error("the other region lost servers")
	}
}
