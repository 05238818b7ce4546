//go:build controllers && linux

package controllertest

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
)

func TestBuildAndConfigGoThroughTwoWavesAndComeBack(t *testing.T) {
	s := suite.New(t, mountedConfig, `regions: eu: wave: 0
		regions: us: {wave: 1, clusters: main: server: "`+SecondServer+`"}`)
	s.Write("config/game.ini", "rate=60")
	s.Install()
	eu, us := s.Fleet("game"), s.Region("us").Fleet("game")
	settings := map[string]string{"1": "rate=60", "2": "rate=128"}
	runs := func(f Fleet, build string) {
		t.Helper()
		s.Eventually(f.Region.Namespace+" runs build "+build, f.Runs(build))
		if slices.ContainsFunc(f.Servers(), func(server agones.GameServer) bool {
			return settingsOf(f, server.Spec) != settings[BuildOf(server.Spec)]
		}) {
			t.Errorf("a server in %s has one build, and the config of another", f.Region.Namespace)
		}
	}
	release := func(args ...string) {
		t.Helper()
		s.Fleetgen(args...)
		s.Push()
		s.WaitSynced()
	}
	s.Eventually("the buffers are full", func() bool { return eu.Ready() == 3 && us.Ready() == 3 })
	inEU, inUS := eu.Record(), us.Record()

	s.Write("config/game.ini", "rate=128")
	release("promote", "registry.example.com/game/server:2", "--wave", "0")
	runs(eu, "2")
	runs(us, "1")
	inUS.MustNotStart("2")

	release("promote", "--from", "eu", "--wave", "1")
	runs(us, "2")
	match := us.StartMatch()

	release("rollback", "--all")
	runs(eu, "1")
	runs(us, "1")
	if got := settingsOf(us, match.Get().Spec); got != "rate=128" {
		t.Errorf("the match that began before the rollback has the config %q", got)
	}
	inEU.MustKeepReady(1)
	inUS.MustKeepReady(1)
}
