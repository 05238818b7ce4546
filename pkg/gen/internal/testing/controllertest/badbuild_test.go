//go:build controllers && linux

package controllertest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const withHooks = `project: hookImage: "` + HookImage + `"`

// badBuildSettings are the settings under which a bad build must be stopped.
var badBuildSettings = map[string]func(*Scenario){
	"defaults":   func(*Scenario) {},
	"drain":      func(s *Scenario) { s.Edit("%s\n%s", withHooks, `fleets: game: drain: grace: "5s"`) },
	"old Agones": (*Scenario).UseOldAgones,
	"imported": func(s *Scenario) {
		s.Edit(`regions: eu: {
			chartOwnsSdkAccount: true
			podSecurity: "unmanaged"
			argocd: {prune: false, selfHeal: false, syncOptions: ["ApplyOutOfSyncOnly=true"]}
		}`)
		eu := s.Region("eu")
		eu.Kubectl("create", "namespace", eu.Namespace)
		eu.Kubectl("create", "serviceaccount", "agones-sdk")
		eu.Kubectl("create", "rolebinding", "agones-sdk-access", "--clusterrole=agones-sdk",
			"--serviceaccount="+eu.Namespace+":agones-sdk")
	},
}

func onTrial(f Fleet) func() bool {
	return func() bool { return len(f.Region.Fleet(f.Name+"-trial").Servers()) > 0 }
}

func atRetry(r Region, retry int) func() bool {
	return func() bool { return r.Sync().RetryCount >= retry }
}

// mustExplain fails the test unless the log of the game's trial has the text.
func mustExplain(t *testing.T, r Region, text string) {
	t.Helper()
	if log := r.Logs("game-trial"); !strings.Contains(log, text) {
		t.Errorf("the trial's log does not say %q:\n%s", text, log)
	}
}

func TestBadBuildsNeverReachTheFleet(t *testing.T) {
	t.Parallel()
	for name, apply := range badBuildSettings {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t)
			apply(s)
			s.Install()
			game := s.Fleet("game")
			game.StartMatch()
			s.Eventually("the buffer is full", game.HasReady(3))
			record := game.Record()

			s.Push(Build("game", "2-never-ready"), shortTrial("game"))
			s.Eventually("the first retry is due", atRetry(game.Region, 1))
			s.Push(Build("game", "3-crashes"))
			s.Eventually("the third retry is due", atRetry(game.Region, 3))
			record.MustKeepReady(3)
			mustExplain(t, game.Region, "exitCode=[1]")

			s.Push(Build("game", "4"), `fleets: game: trialDeadline: null`)
			s.Eventually("the fix is live", game.Runs("4"))
			s.WaitSynced()
			record.MustNotStart("2-never-ready")
			record.MustNotStart("3-crashes")
		})
	}
}

func TestFixLandsAtAnyRetry(t *testing.T) {
	t.Parallel()
	const ownHook = `objects: migrate: {
		apiVersion: "batch/v1", kind: "Job"
		metadata: annotations: "argocd.argoproj.io/hook": "PreSync"
		spec: activeDeadlineSeconds: 60
		spec: template: spec: {restartPolicy: "Never", containers: [{name: "migrate", image: "migrate:1"}]}
	}`
	// Retries 2 and 4 run the bad build's trial again, and retry 5 is the last.
	for name, c := range map[string]struct {
		retry int
		input string
	}{"2": {2, ""}, "5": {5, ""}, "5 behind a hook": {5, ownHook}} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t, c.input)
			s.Install()
			game := s.Fleet("game")

			s.Push(Build("game", "2-crashes"))
			for due := 1; due <= c.retry; due++ {
				s.Eventually(fmt.Sprintf("retry %d is due", due), atRetry(game.Region, due))
			}
			s.Push(Build("game", "3"))
			s.Eventually("the fix is live", game.Runs("3"))
			s.WaitSynced()
		})
	}
}

func TestCrashFailsTheTrialBeforeItsDeadline(t *testing.T) {
	s := suite.New(t)
	s.Install()

	s.Push(Build("game", "2-crashes"))
	s.Within(time.Minute, "the sync has failed", s.Region("eu").SyncHasFailed)
}

func TestRevertOnAFullClusterNeedsNoTrial(t *testing.T) {
	s := suite.New(t)
	s.Region("eu").SetRoom(3)
	s.Install()
	game := s.Fleet("game")
	record := game.Record()

	s.Push(Build("game", "2"), shortTrial("game"))
	s.Eventually("the sync has failed", game.Region.SyncHasFailed)
	mustExplain(t, game.Region, "Insufficient cpu")

	s.Push(Build("game", "1"))
	s.WaitSynced()
	record.MustKeepReady(3)
	record.MustNotStart("2")
}

func TestFailedTrialRunsAgainOnceThereIsRoom(t *testing.T) {
	s := suite.New(t)
	s.Region("eu").SetRoom(3)
	s.Install()
	game := s.Fleet("game")

	s.Push(Build("game", "2"), shortTrial("game"))
	s.Eventually("the sync has failed", game.Region.SyncHasFailed)
	game.Region.SetRoom(5)
	s.Eventually("the second retry is due", atRetry(game.Region, 2))
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
}

func TestRevertLandsAfterABuildCrashesInTheFleet(t *testing.T) {
	const checkDeadline = 30 * time.Second
	s := suite.New(t, withHooks, fmt.Sprintf(`fleets: game: verify: deadline: %q`, checkDeadline))
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()

	s.Push(Build("game", "2-crashes-in-fleet"))
	build := func() string { return BuildOf(game.Get().Spec.Template.Spec) }
	s.Eventually("the Fleet has the build", func() bool { return build() == "2-crashes-in-fleet" })
	s.Push(Build("game", "1"))
	s.Within(checkDeadline+2*time.Minute, "the revert is live", func() bool { return build() == "1" && game.Runs("1")() })
	s.WaitSynced()
}
