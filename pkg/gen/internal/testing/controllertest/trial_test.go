//go:build controllers && linux

package controllertest

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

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

			s.Push(Build("game", "2"), `fleets: game: trialSoak: "10s"`)
			match := game.Region.StartMatch(selector)
			if !strings.HasPrefix(match.Server, "game-trial-") {
				t.Fatalf("the match is on %s, not on the trial's server", match.Server)
			}
			s.WaitSynced()

			// Later syncs leave the match alone, whether or not they run a trial.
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

func TestTrialJobsThatCannotRunNameTheCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ object, cause string }{
		"LimitRange": {
			`{apiVersion: v1, kind: LimitRange, metadata: {name: rule}, spec: {limits: [{type: Container, min: {cpu: 20m}}]}}`,
			"minimum cpu usage per Container is 20m",
		},
		"quota": {
			`{apiVersion: v1, kind: ResourceQuota, metadata: {name: rule}, spec: {hard: {pods: 4}}}`,
			"exceeded quota: rule",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t)
			s.Install()
			eu := s.Region("eu")
			eu.Apply(c.object)

			s.Push(Build("game", "2"), shortTrial("game"))
			s.Eventually("status names the cause", func() bool {
				time.Sleep(2 * time.Second)
				return strings.Contains(status(eu), c.cause)
			})
			eu.Kubectl("delete", "limitranges,resourcequotas", "--all")
			s.Eventually("the new build is live", s.Fleet("game").Runs("2"))
		})
	}
}

// GKE Autopilot does this.
func TestAPolicyThatRaisesTheJobsRequestsCausesNoDrift(t *testing.T) {
	s := suite.New(t)
	eu := s.Region("eu")
	eu.Apply(`
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: NAMESPACE}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAMESPACE}}
    resourceRules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |
        [JSONPatch{op: "replace", path: "/spec/template/spec/containers/0/resources/requests/cpu", value: "50m"}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: NAMESPACE}
spec: {policyName: NAMESPACE}`)
	s.Install()

	s.Push(Build("game", "2"))
	s.WaitSynced()
	if job := eu.Kubectl("get", "job/fleetgen-trial", "--output=yaml"); !strings.Contains(job, "cpu: 50m") {
		t.Errorf("the policy did not change the Job:\n%s", job)
	}
	s.Throughout(10*time.Second, "Argo CD finds nothing to heal", eu.NeedsNoSync())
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

// upgradeFrom installs what an earlier release generated, and then this release's output. No server may be replaced.
func upgradeFrom(s *Scenario, archive string) {
	released, err := os.ReadFile(archive)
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
	before, trials := serverNames(game.Region), game.Trials().Record()

	s.Push()
	s.WaitSynced()
	s.Eventually("the servers are the same, and no others are left", func() bool {
		return slices.Equal(serverNames(game.Region), before)
	})
	trials.MustNotStart("1")
}

func TestUpgradeFromTheFirstReleaseReplacesNoServer(t *testing.T) {
	s := suite.New(t, lobby, `fleets: game: drain: grace: "5s"`)
	upgradeFrom(s, "testdata/released.txtar")
	if accounts := s.Region("eu").Kubectl("get", "serviceaccounts,roles"); strings.Contains(accounts, "fleetgen-drain") {
		t.Errorf("a hook's account is left:\n%s", accounts)
	}
}

func TestUpgradeFromTheKubectlTrialLeavesItsObjectsToCleanup(t *testing.T) {
	s := suite.New(t, `project: argocd: context: "main"`)
	upgradeFrom(s, "testdata/kubectl-trial.txtar")
	eu := s.Region("eu")
	oldTrial := func() string { return eu.Kubectl("get", "fleets,jobs", "--selector=fleetgen/trial", "--output=name") }
	if oldTrial() == "" {
		t.Fatal("the old trial left nothing to clean up")
	}

	s.Fleetgen("cleanup", "--yes", "--wait", "2m")
	s.Eventually("the old trial's objects are gone", func() bool { return oldTrial() == "" })
	s.Push(Build("game", "2"))
	s.Eventually("the next build is live", s.Fleet("game").Runs("2"))
}

func serverNames(r Region) (names []string) {
	for _, server := range r.Servers() {
		names = append(names, server.Name)
	}
	slices.Sort(names)
	return names
}
