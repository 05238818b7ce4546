//go:build controllers && linux

package controllertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// badBuildSettings are the settings under which a bad build must be stopped.
var badBuildSettings = map[string]func(*Scenario){
	"defaults":   func(*Scenario) {},
	"drain":      func(s *Scenario) { s.Edit(`fleets: game: drain: grace: "5s"`) },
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
	return func() bool { return len(f.Trials().Servers()) > 0 }
}

func atRetry(r Region, retry int) func() bool {
	return func() bool { return r.Sync().RetryCount >= retry }
}

// mustExplain waits until both the log of the trial's Job and status have each of the texts.
func mustExplain(r Region, texts ...string) {
	r.s.t.Helper()
	r.s.Eventually(fmt.Sprintf("the trial's log and status say %q", texts), func() bool {
		lacks := func(output string) bool {
			return slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) })
		}
		return !lacks(r.Logs("fleetgen-trial")) && !lacks(status(r))
	})
}

func status(r Region) string {
	output, _ := r.s.run("fleetgen", "status") // It exits 3 while a fleet is behind.
	return output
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
			mustExplain(game.Region, "the game exited with code 1, before Ready", "log: panic: simulated crash")
			record.MustKeepReady(3)

			s.Push(Build("game", "4"), `fleets: game: trialDeadline: null`)
			s.Eventually("the fix is live", game.Runs("4"))
			s.WaitSynced()
			record.MustNotStart("2-never-ready")
			record.MustNotStart("3-crashes")
		})
	}
}

// These builds become Ready, so only the default soak can catch them.
func TestBuildsThatFailAfterReadyNeverReachTheFleet(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ change, reason string }{
		"late crash": {Build("game", "2-crashes-late"), "the game exited with code 1, "},
		"exit 0":     {Build("game", "2-exits"), "the game exited "},
		"no pings":   {Build("game", "2-no-pings"), "the server became Unhealthy, "},
		"sidecar": {
			Build("game", "2") + `, fleets: game: sidecars: logs: image: "registry.example.com/game/logs:1-crashes"`,
			"the container logs exited with code 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t)
			s.Install()
			game := s.Fleet("game")
			record, trials := game.Record(), game.Trials().Record()

			s.Push(c.change, `fleets: game: trialSoak: null`)
			mustExplain(game.Region, c.reason, "event: GameServer Ready")
			s.Eventually("the second retry is due", atRetry(game.Region, 2))
			record.MustKeepReady(3)
			if len(record.Started()) > 0 || len(trials.Started()) != 1 || onTrial(game)() {
				t.Errorf("the Fleet started %v and the trial %v; want one trial server, now gone",
					record.Started(), trials.Started())
			}
		})
	}
}

// A self-heal runs no hook, so its retry must not take a newer commit.
func TestBuildPushedDuringASelfHealIsTried(t *testing.T) {
	s := suite.New(t, `fleets: game: {autoscaler: null, replicas: 2}`)
	s.Install()
	game := s.Fleet("game")
	record := game.Record()
	game.Region.Apply(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: NAMESPACE}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAMESPACE}}
    resourceRules: [{apiGroups: [agones.dev], apiVersions: [v1], operations: [UPDATE], resources: [fleets]}]
  validations: [{expression: "object.spec.replicas != 2"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: NAMESPACE}
spec: {policyName: NAMESPACE, validationActions: [Deny]}`)
	s.Eventually("a self-heal has failed", func() bool {
		game.Region.Kubectl("scale", "fleet/game", "--replicas=3")
		return game.Region.Sync().RetryCount > 0
	})

	s.Push(Build("game", "2-crashes"))
	s.Kubectl("delete", "validatingadmissionpolicybinding", game.Region.Namespace)
	mustExplain(game.Region, "the game exited with code 1")
	record.MustNotStart("2-crashes")
}

func TestFixLandsAtAnyRetry(t *testing.T) {
	t.Parallel()
	const ownHook = `objects: migrate: {
		apiVersion: "batch/v1", kind: "Job"
		metadata: annotations: "argocd.argoproj.io/hook": "PreSync"
		spec: activeDeadlineSeconds: 60
		spec: template: spec: {restartPolicy: "Never", containers: [{name: "migrate", image: "migrate:1"}]}
	}`
	// Retry 3 is the last.
	for name, c := range map[string]struct {
		retry int
		input string
	}{"1": {1, ""}, "3 behind a hook": {3, ownHook}} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t, c.input)
			s.Install()
			game := s.Fleet("game")

			s.Push(Build("game", "2-crashes"))
			for due := 1; due <= c.retry; due++ {
				s.Eventually(fmt.Sprintf("retry %d is due", due), atRetry(game.Region, due))
			}
			s.Push(Build("game", "3"))
			s.Within(retryTime+time.Minute, "the fix is live", game.Runs("3"))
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
	mustExplain(game.Region, "Insufficient cpu")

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
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()
}

func TestRevertLandsAfterABuildCrashesInTheFleet(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")
	game.StartMatch()
	trials := game.Trials().Record()

	s.Push(Build("game", "2-crashes-in-fleet"))
	build := func() string { return BuildOf(game.Get().Spec.Template.Spec) }
	s.Eventually("the Fleet has the build", func() bool { return build() == "2-crashes-in-fleet" })
	s.Push(Build("game", "1"))
	s.Within(retryTime+time.Minute, "the revert is live", func() bool { return build() == "1" && game.Runs("1")() })
	s.WaitSynced()
	trials.MustNotStart("1")
}

func TestFleetWithNoServerIsNotHealthyAndHoldsNoFixBack(t *testing.T) {
	s := suite.New(t, Build("game", "1-never-ready"), `fleets: game: {trial: false, autoscaler: null, replicas: 2}`)
	eu := s.Region("eu")
	health := func(want string) func() bool {
		return func() bool { return eu.Application().Status.Health.Status == want }
	}
	s.Push()
	s.Eventually("the Application is Progressing", health("Progressing"))
	s.Eventually("the Application is Degraded", func() bool {
		eu.Refresh() // This stands for Argo CD's polling, since nothing happens to the Fleet.
		time.Sleep(5 * time.Second)
		return health("Degraded")()
	})

	s.Push(Build("game", "2"))
	s.Within(retryTime, "the fix is live", s.Fleet("game").Runs("2"))
	s.WaitSynced()
}
