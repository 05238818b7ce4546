//go:build controllers && linux

package controllertest

import (
	"testing"
	"time"
)

func TestReleaseSurvivesTheLossOfPartOfItsTrial(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(Region){
		"pod":    func(r Region) { r.Kubectl("delete", "pods", "--selector=fleetgen/trial", "--wait=false") },
		"server": func(r Region) { r.Kubectl("delete", "gameservers", "--selector=fleetgen/trial", "--wait=false") },
		"Job":    func(r Region) { r.Kubectl("delete", "job/fleetgen-trial", "--wait=false") },
		"Job's pod": func(r Region) {
			r.Kubectl("delete", "pods", "--selector=job-name=fleetgen-trial", "--wait=false")
		},
		"node": func(r Region) { r.ReplaceNode(8) },
	} {
		t.Run(name, func(t *testing.T) {
			s := suite.New(t, `fleets: game: trialDeadline: "90s"`)
			game := s.Fleet("game")
			game.Region.SetRoom(8)
			s.Install()
			record := game.Record()

			s.Push(Build("game", "2-slow"))
			s.Eventually("the trial is starting", game.Trials().IsStarting)
			lose(game.Region)
			// Argo CD's finalizer keeps a deleted Job, which then ends only at its deadline.
			s.Within(2*Patience, "the new build is live", game.Runs("2-slow"))
			s.Eventually("no trial server is left", func() bool { return !onTrial(game)() })
			if name != "node" {
				record.MustKeepReady(1)
			}
		})
	}
}

func TestReleaseSurvivesAnOutageOfTheAPIServer(t *testing.T) {
	s := suite.NewAlone(t)
	s.Install()
	game := s.Fleet("game")
	trials := game.Trials().Record()

	s.Push(Build("game", "2-slow"))
	s.Eventually("the trial is starting", game.Trials().IsStarting)
	s.must(s.cluster.SuspendAPIServer(20 * time.Second)) // That is longer than a hook waits for one answer.
	s.Eventually("the new build is live", game.Runs("2-slow"))
	if started := trials.Started(); len(started) != 1 {
		t.Errorf("the release ran trials of %v; want one", started)
	}
}

func TestReleaseSurvivesACleanerOfFinishedJobs(t *testing.T) {
	s := suite.New(t)
	s.Install()
	game := s.Fleet("game")
	trials := game.Trials().Record()
	// With this time to live, Kubernetes deletes a Job as soon as it has finished.
	game.Region.Apply(`
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: NAMESPACE}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAMESPACE}}
    resourceRules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: '[JSONPatch{op: "add", path: "/spec/ttlSecondsAfterFinished", value: 0}]'}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: NAMESPACE}
spec: {policyName: NAMESPACE}`)

	for _, build := range []string{"2", "1"} {
		s.Push(Build("game", build))
		s.Eventually("build "+build+" is live", game.Runs(build))
		s.WaitSynced()
		s.Eventually("no Job is left", func() bool { return len(game.Region.Jobs()) == 0 })
	}
	if started := trials.Started(); len(started) != 1 {
		t.Errorf("the releases ran trials of %v; want only one, of the new build", started)
	}
}
