package gen_test

import (
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

const (
	trial    = "eu-west/main Fleet/lobby-trial "
	holdSync = "metadata.annotations.fleetgen/hold-sync"
)

func TestTrialHasNoneOfItsFleetsLabels(t *testing.T) {
	wantValues(t, `fleets: lobby: {labels: a: "1", serverLabels: b: "2", podLabels: c: "3", trialPodLabels: d: "4"}`,
		expect{
			trial + "metadata.labels":                 `{"fleetgen/trial":"lobby"}`,
			trial + "spec.template.metadata.labels.b": "absent",
			trial + "spec.template.spec.template.metadata.labels": `{"d":"4","fleetgen/component":"trial",` +
				`"fleetgen/trial":"lobby"}`,
			trial + "spec.replicas": "absent",
			trial + options:         `"Prune=false,Delete=false"`,
			euLobby + "spec.template.spec.template.spec.containers.0.terminationMessagePolicy": "absent",
		})
}

func TestFleetsWithoutATrial(t *testing.T) {
	for _, input := range []string{
		`project: trial: false`,
		`fleets: lobby: trial: false`,
		`environments: live: trial: false, regions: "eu-west": environment: "live"`,
		`environments: live: fleets: lobby: trial: false, regions: "eu-west": environment: "live"`,
		`fleets: lobby: trial: true, regions: "eu-west": trial: false`,
		`regions: "eu-west": clusters: main: trial: false`,
		`regions: "eu-west": clusters: main: fleets: lobby: trial: false`,
		`fleets: lobby: ports: chat: {portPolicy: "Static", hostPort: 9000}`,
		`fleets: lobby: sidecars: logs: ports: a: {containerPort: 1, hostPort: 1}`,
		`fleets: lobby: pod: containers: [{name: "x", image: "x:1", ports: [{containerPort: 9, hostPort: 9}]}]`,
		`fleets: lobby: pod: initContainers: [{name: "x", image: "x:1", restartPolicy: "Always",
			ports: [{containerPort: 9, hostPort: 9}]}]`,
		`fleets: lobby: pod: volumes: [{name: "world", persistentVolumeClaim: claimName: "world"}]`,
	} {
		wantValues(t, input, expect{trial + "kind": "absent", euLobby + "kind": `"Fleet"`})
	}
	long := strings.Repeat("x", 63)
	wantValues(t, `fleets: lobby: name: "`+long+`"`, expect{"eu-west/main Fleet/" + long + " kind": `"Fleet"`})
}

// trialJobs returns the Jobs that try the lobby in eu-west.
func trialJobs(t *testing.T, input string) (names []string, jobs []*batchv1.Job) {
	t.Helper()
	for _, o := range gentest.BuildExample(t, input).Targets[0].Objects {
		if job, ok := o.Typed.(*batchv1.Job); ok && o.TrialOf() == "lobby" {
			names, jobs = append(names, o.Name), append(jobs, job)
		}
	}
	return names, jobs
}

func TestTrialJobsAreRenamedExactlyWhenTheirPodsOrTheTemplateChange(t *testing.T) {
	before, _ := trialJobs(t, "")
	for input, renamed := range map[string]bool{
		`fleets: lobby: trialDeadline: "90s"`:                          false,
		`fleets: lobby: labels: team: "a"`:                             false,
		`regions: "eu-west": fleets: lobby: replicas: 9`:               false,
		`fleets: ranked: env: MAP: "dunes"`:                            false,
		`fleets: lobby: env: MAP: "dunes"`:                             true,
		`fleets: lobby: serverLabels: team: "a"`:                       true,
		`fleets: lobby: trialPodLabels: team: "a"`:                     true,
		`project: mirrors: "registry.k8s.io": "cache.example.com/k8s"`: true,
	} {
		if after, _ := trialJobs(t, input); len(after) != 2 || slices.Equal(before, after) == renamed {
			t.Errorf("%s: the Jobs were %v and are %v", input, before, after)
		}
	}
}

func TestTheMainTrialJobOutlivesTheDeadline(t *testing.T) {
	_, jobs := trialJobs(t, `fleets: lobby: trialDeadline: "90s"`)
	main, watch := *jobs[0].Spec.ActiveDeadlineSeconds, *jobs[1].Spec.ActiveDeadlineSeconds
	if main != 150 || watch != 100 {
		t.Errorf("the deadlines are %d and %d seconds", main, watch)
	}
}

func TestCapacityComesBeforeTrials(t *testing.T) {
	const autoscaler = "eu-west/main FleetAutoscaler/ranked "
	wantValues(t, `regions: "eu-west": fleets: lobby: state: "draining"`, expect{
		autoscaler + wave: `"-20"`, autoscaler + holdSync: `"false"`,
		euLobby + wave:  `"-2"`,
		euRanked + wave: `"0"`, euRanked + holdSync: "absent",
	})
	wantValues(t, `project: trial: false`, expect{autoscaler + wave: `"0"`, autoscaler + holdSync: "absent"})
}

func TestNoSyncWaitsForAFleet(t *testing.T) {
	for _, input := range []string{
		withHookImage,
		`fleets: lobby: syncWave: 1`,
		`project: argocd: syncOptions: ["PruneLast=true"]`,
		`objects: late: {apiVersion: "v1", kind: "ConfigMap", metadata: annotations: "argocd.argoproj.io/sync-wave": "1"}`,
		`objects: hook: {apiVersion: "v1", kind: "ConfigMap", metadata: annotations: "argocd.argoproj.io/hook": "PostSync"}`,
	} {
		wantValues(t, input, expect{euRanked + holdSync: `"false"`})
	}
}

func TestRecoveryResizesOnlyWhatGitSizes(t *testing.T) {
	const resize = "eu-west/main Job/lobby-resize spec.template.spec.containers.0.args"
	const seven = `regions: "eu-west": fleets: lobby: replicas: 7` + "\n"
	wantValues(t, seven, expect{
		resize: `["scale","fleets.agones.dev","lobby","--replicas=7","--namespace=arena-eu-west"]`,
	})
	wantValues(t, seven+`regions: "eu-west": argocd: ignoreDifferences: [
		{group: "agones.dev", kind: "Fleet", name: "lobby", jsonPointers: ["/spec/replicas"]}]`, expect{resize: "absent"})
}
