//go:build controllers && linux

package controllertest

import "testing"

func TestReleaseSurvivesTheLossOfTheTrialsPod(t *testing.T) {
	s := suite.New(t, `fleets: game: trialDeadline: "90s"`)
	s.Install()
	game, trial := s.Fleet("game"), s.Fleet("game-trial")
	record := game.Record()

	s.Push(Build("game", "2-slow"))
	s.Eventually("the trial is starting", trial.IsStarting)
	game.Region.Kubectl("delete", "pod", trial.Servers()[0].Name, "--wait=false")
	s.Eventually("the new build is live", game.Runs("2-slow"))
	record.MustKeepReady(1)
}

func TestReleaseSurvivesTheLossOfTheTrialsNode(t *testing.T) {
	s := suite.New(t, `fleets: game: trialDeadline: "90s"`)
	eu := s.Region("eu")
	eu.SetRoom(8)
	s.Install()

	s.Push(Build("game", "2-slow"))
	s.Eventually("the trial is starting", s.Fleet("game-trial").IsStarting)
	eu.ReplaceNode(8)
	s.Eventually("the new build is live", s.Fleet("game").Runs("2-slow"))
}
