//go:build containers && linux

package containertest

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/controllertest"
)

const (
	noTrial = `fleets: game: trial: false`
	// quickTrial is for scenarios that are not about how long a trial holds its server.
	quickTrial   = `fleets: game: {trial: true, trialSoak: "5s"}`
	defaultTrial = `fleets: game: {trial: null, trialSoak: null, trialDeadline: null}`
)

// start begins a scenario beside the others, once Agones is installed.
func start(t *testing.T, changes ...string) *controllertest.Scenario {
	needAgones(t)
	return suite.New(t, append([]string{SmallGame}, changes...)...)
}

func TestGoodBuildLosesNoPing(t *testing.T) {
	s := start(t, noTrial)
	s.Install()
	game := s.Fleet("game")
	match := play(t, game)
	s.Eventually("the buffer is full", game.HasReady(2))
	record := game.Record()

	s.Push(controllertest.Build("game", "2"), defaultTrial)
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
	record.MustKeepReady(1)
	mustAnswer(t, match, "build", "1")
	mustAnswer(t, game.StartMatch(), "build", "2")
}

func TestConfigChangeReachesNewServersOnly(t *testing.T) {
	s := start(t, noTrial, `configs: game: files: ["config/*.ini"]`,
		`fleets: game: configMounts: game: mountPath: "/etc/game"`)
	s.Write("config/game.ini", "rate=60")
	s.Install()
	game := s.Fleet("game")
	match := play(t, game)

	s.Write("config/game.ini", "rate=128")
	s.Push(controllertest.Build("game", "2"), quickTrial)
	s.Eventually("the new config is live", game.Runs("2"))
	s.WaitSynced()
	mustAnswer(t, game.StartMatch(), "config", "rate=128")
	mustAnswer(t, match, "config", "rate=60")
}

func TestGameHearsOfADrainThroughTheSDK(t *testing.T) {
	s := start(t, noTrial, `fleets: game: drain: grace: "10m"`)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()
	match.MayEnd()

	// The grace is longer than this wait, so the release goes on only if the game ends its match.
	s.Push(controllertest.Build("game", "2"))
	s.Eventually("the new build is live", game.Runs("2"))
	if log := game.Region.Logs(match.Server); match.Running() || !strings.Contains(log, "draining, as asked") {
		t.Errorf("the game did not end its match for the drain:\n%s", log)
	}
}

func TestFailoverThroughTheAllocator(t *testing.T) {
	s := start(t, noTrial, `fleets: game: {autoscaler: null, replicas: 1}`, `regions: eu: failover: ["us"]`)
	s.Edit(`regions: us: clusters: main: {server: %q, allocator: {endpoint: %q, secret: "allocator-client"}}`,
		controllertest.SecondServer, allocator)
	s.Install()
	eu, us := s.Region("eu"), s.Region("us")
	createSecret(s, eu.Namespace, "allocator-client", "apiserver-kubelet-client")

	s.Write("allocation.yaml", `
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec: {multiClusterSetting: {enabled: true}, selectors: [{matchLabels: {agones.dev/fleet: game}}]}`)
	for _, want := range []string{eu.Servers()[0].Name + " local", us.Servers()[0].Name + " " + allocator} {
		got := eu.Kubectl("create", "--filename=allocation.yaml", "--validate=false",
			"--output=jsonpath={.status.gameServerName} {.status.source}")
		if got != want {
			t.Errorf("the allocation's server and source are %q, want %q", got, want)
		}
	}
}
