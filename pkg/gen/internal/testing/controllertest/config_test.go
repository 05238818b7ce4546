//go:build controllers && linux

package controllertest

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
)

const mountedConfig = `
configs: game: files: ["config/*.ini"]
fleets: game: configMounts: game: mountPath: "/etc/game"`

// settingsOf reads game.ini from the ConfigMap that a server mounts.
func settingsOf(f Fleet, server agones.GameServerSpec) string {
	name := server.Template.Spec.Volumes[0].ConfigMap.Name
	return f.Region.Kubectl("get", "configmap", name, "--output", `jsonpath={.data.game\.ini}`)
}

func TestConfigChangeReachesNewServersOnly(t *testing.T) {
	s := suite.New(t, mountedConfig)
	s.Write("config/game.ini", "rate=60")
	// This is too large for a client-side apply.
	s.Write("config/map.ini", string(slices.Repeat([]byte("tile\n"), 60_000)))
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Write("config/game.ini", "rate=128")
	s.Push()
	s.WaitSynced()
	s.Eventually("every idle server has the new config", func() bool {
		return game.Ready() > 0 && !slices.ContainsFunc(game.Servers(), func(server agones.GameServer) bool {
			return server.Status.State != "Allocated" && settingsOf(game, server.Spec) != "rate=128"
		})
	})
	record.MustKeepReady(1)
	if got := settingsOf(game, match.Get().Spec); got != "rate=60" {
		t.Errorf("the running match has the config %q, want the old one", got)
	}
}

func TestOldBuildKeepsItsConfigAfterAFailedTrial(t *testing.T) {
	s := suite.New(t, mountedConfig)
	s.Write("config/game.ini", "rate=60")
	s.Install()
	game := s.Fleet("game")
	record := game.Record()

	s.Write("config/game.ini", "rate=128")
	s.Push(Build("game", "2-crashes"))
	s.Eventually("the sync fails", game.Region.SyncHasFailed)

	// The stand-in kubelet starts no pod whose ConfigMap is missing.
	game.StartMatch()
	game.StartMatch()
	s.Eventually("the old build refills the buffer", game.HasReady(3))
	record.MustNotStart("2-crashes")
	if got := settingsOf(game, game.Get().Spec.Template.Spec); got != "rate=60" {
		t.Errorf("the Fleet has the config %q, want the old one", got)
	}
}

func TestCrashedSidecarIsRestarted(t *testing.T) {
	s := suite.New(t, `fleets: game: sidecars: logs: image: "registry.example.com/game/logs:1-crashes-in-fleet"`,
		`fleets: game: ports: logs: {containerPort: 7000, container: "logs"}`)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()

	s.Eventually("the sidecar has been restarted", func() bool {
		restarts := game.Region.Kubectl("get", "pod", match.Get().Name, "--output",
			`jsonpath={.status.initContainerStatuses[?(@.name=="logs")].restartCount}`)
		return restarts != "" && restarts != "0"
	})
}
