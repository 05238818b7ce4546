//go:build controllers && linux

package controllertest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestMatchOnTheTrialServerIsNeverEnded(t *testing.T) {
	t.Parallel()
	for name, selector := range map[string]string{"empty": "", "NotIn": "agones.dev/fleet notin (game)"} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t, `fleets: game: {autoscaler: null, replicas: 1}`)
			s.Install()
			game := s.Fleet("game")
			game.StartMatch() // Now the trial has the only server that can be taken.

			s.Push(Build("game", "2"))
			match := game.Region.StartMatch(selector)
			if !strings.HasPrefix(match.Server, "game-trial-") {
				t.Fatalf("the match is on %s, not on the trial's server", match.Server)
			}
			s.WaitSynced()

			// The next trial needs room beside that match, and so does a second trial of the match's own build.
			for _, build := range []string{"3", "2"} {
				s.Push(Build("game", build))
				s.WaitSynced()
				if game.Region.SyncHasFailed() {
					t.Errorf("the release of build %s needed a retry", build)
				}
			}
			match.End()
			s.Eventually("no trial server is left", func() bool { return !onTrial(game)() })
		})
	}
}

func TestSyncEndsWhenItsTrialIsDeleted(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"gameservers", "fleets", "jobs", "pods"} {
		t.Run(kind, func(t *testing.T) {
			s := suite.New(t)
			s.Install()
			game := s.Fleet("game")

			s.Push(Build("game", "2-never-ready"), shortTrial("game"))
			s.Eventually("the trial has started", onTrial(game))
			game.Region.Kubectl("delete", kind, "--selector=fleetgen/trial=game", "--wait=false")
			s.Eventually("the attempt has ended, and no trial server is left", func() bool {
				return game.Region.SyncHasFailed() && !onTrial(game)()
			})

			s.Push(Build("game", "3"), `fleets: game: trialDeadline: null`)
			s.Eventually("the next build is live", game.Runs("3"))
		})
	}
}

func TestTerminatedSyncLeavesNoIdleServer(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")

	s.Push(Build("game", "2-never-ready"), shortTrial("game"))
	s.Eventually("the trial has started", onTrial(game))
	s.Kubectl("patch", "application", game.Region.Application().Name, "--namespace=argocd", "--type=merge",
		`--patch={"status": {"operationState": {"phase": "Terminating"}}}`)
	s.Within(trialDeadline+retryTime, "no trial server is left", func() bool { return !onTrial(game)() })
}

// testdata/released.txtar is what the first release generated for the starting project, with both hooks.
func TestUpgradeFromTheFirstReleaseReplacesNoServer(t *testing.T) {
	s := suite.New(t, lobby, withHooks, `fleets: game: drain: grace: "5s"`)
	released, err := os.ReadFile("testdata/released.txtar")
	s.must(err)
	names := strings.NewReplacer("https://git.example.com/released.git", s.URL, "released", s.Name)
	for _, file := range txtar.Parse([]byte(names.Replace(string(released)))).Files {
		s.Write(file.Name, string(file.Data))
	}
	s.Commit()
	s.WaitSynced()
	game := s.Fleet("game")
	game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	before := serverNames(game.Region)

	s.Push()
	s.WaitSynced()
	s.Eventually("the servers are the same, and no others are left", func() bool {
		return slices.Equal(serverNames(game.Region), before)
	})
	if accounts := game.Region.Kubectl("get", "serviceaccounts,roles"); strings.Contains(accounts, "fleetgen-drain") {
		t.Errorf("a hook's account is left:\n%s", accounts)
	}
}

func serverNames(r Region) (names []string) {
	for _, server := range r.Servers() {
		names = append(names, server.Name)
	}
	slices.Sort(names)
	return names
}
