package gen_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

const (
	trial        = "eu-west/main ConfigMap/lobby-trial "
	trialJob     = "eu-west/main Job/fleetgen-trial "
	holdSync     = "metadata.annotations.fleetgen/hold-sync"
	startSeconds = "metadata.annotations.fleetgen/start-seconds"
)

// A plan whose digest differed from its Fleet's would start a server in every sync.
func TestTrialRunsItsFleetsTemplateWithoutItsLabels(t *testing.T) {
	objects := map[string]any{}
	for _, o := range gentest.BuildExample(t, `fleets: lobby: {
		serverLabels: b: "2", podLabels: c: "3", trialPodLabels: d: "4", scheduling: "Distributed"
		env: {A: "yes", B: "0x10", C: " two\n\tlines \n", D: "2030-01-01", E: "1e3", F: "~"}
	}`).Targets[0].Objects {
		objects[o.String()] = o.Typed
	}
	plan, err := manifest.ReadTrialPlan(objects["ConfigMap/lobby-trial"].(*corev1.ConfigMap).Data)
	if err != nil || plan.Template.Digest() != objects["Fleet/lobby"].(*agones.Fleet).Spec.Template.Digest() {
		t.Fatalf("the plan has another template: %v\n%+v", err, plan)
	}
	server := plan.Server("lobby")
	if pod := server.Spec.Template.Labels; len(server.Labels) != 1 || pod["c"] != "" || pod["d"] != "4" ||
		pod[manifest.ComponentLabel] != "trial" || server.Spec.Scheduling != "Distributed" {
		t.Errorf("the server is %+v", server)
	}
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

func TestAFleetThatCannotHaveATrialSaysSo(t *testing.T) {
	const claim = `fleets: lobby: pod: volumes: [{name: "world", persistentVolumeClaim: claimName: "world"}]` + "\n"
	for input, want := range map[string]bool{claim: true, claim + "fleets: lobby: trial: false": false, "": false} {
		warned := slices.ContainsFunc(gentest.BuildExample(t, input).Findings, func(f diag.Finding) bool {
			return f.Rule == "no-trial" && strings.Contains(f.Message, "a writable volume claim")
		})
		if warned != want {
			t.Errorf("%q: warned is %t", input, warned)
		}
	}
}

func TestTrialTimesFollowTheFleet(t *testing.T) {
	for input, want := range map[string][3]string{
		``:                                      {`"5m0s"`, `"30s"`, "570"},
		`trialDeadline: "20m", trialSoak: "2m"`: {`"20m0s"`, `"2m0s"`, "1560"},
		`boot: "10m"`:                           {`"14m0s"`, `"30s"`, "1110"},
		`health: {initialDelaySeconds: 600, periodSeconds: 30, failureThreshold: 4}`: {`"14m0s"`, `"13m0s"`, "1860"},
		`health: {disabled: true, periodSeconds: 60}`:                                {`"5m0s"`, `"30s"`, "570"},
		`startupProbe: {exec: command: ["up"], failureThreshold: 60}`:                {`"14m0s"`, `"30s"`, "1110"},
	} {
		wantValues(t, `fleets: {ranked: trial: false, casual: trial: false}, regions: "eu-west": fleets: lobby: {`+input+"}",
			expect{
				trial + "data.deadline": want[0], trial + "data.soak": want[1], trialJob + "spec.activeDeadlineSeconds": want[2],
			})
	}
}

func TestTrialJobRunsWhereverItsFleetsDo(t *testing.T) {
	const pod, resources = trialJob + "spec.template.", trialJob + "spec.template.spec.containers.0.resources"
	wantValues(t, `fleets: {
		lobby: pod: {tolerations: [{key: "a", operator: "Exists"}], imagePullSecrets: [{name: "pull"}]}
		ranked: pod: imagePullSecrets: [{name: "pull"}]
	}`, expect{
		pod + "spec.imagePullSecrets": `[{"name":"pull"}]`,
		pod + "metadata.labels":       `{"fleetgen/component":"hook","sidecar.istio.io/inject":"false"}`,
		pod + "metadata.annotations":  `{"karpenter.sh/do-not-disrupt":"true","linkerd.io/inject":"disabled"}`,
		resources + ".requests.cpu":   `"10m"`, resources + ".limits.cpu": "absent",
	})
	wantValues(t, `objects: q: {apiVersion: "v1", kind: "ResourceQuota", spec: hard: "limits.cpu": "9000"}`,
		expect{resources + ".limits.cpu": `"200m"`})
	wantValues(t, `objects: l: {apiVersion: "v1", kind: "LimitRange"
		spec: limits: [{type: "Container", min: cpu: "50m"}]}`,
		expect{resources + ".requests": "absent"})
}

func TestCapacityComesBeforeTrials(t *testing.T) {
	const autoscaler = "eu-west/main FleetAutoscaler/ranked "
	wantValues(t, `regions: "eu-west": fleets: lobby: state: "draining"`, expect{
		autoscaler + wave: `"-20"`, autoscaler + holdSync: `"false"`,
		euLobby + wave:  `"-2"`,
		euRanked + wave: `"0"`, euRanked + holdSync: "absent",
	})
	wantValues(t, `project: trial: false, fleets: [string]: verify: enabled: false`,
		expect{autoscaler + wave: `"0"`, autoscaler + holdSync: "absent"})
}

func TestEveryWaitForAFleetHasALimit(t *testing.T) {
	const noCheck = "fleets: [string]: verify: enabled: false\n"
	wantValues(t, noCheck, expect{euRanked + startSeconds: "absent"})
	wantValues(t, `fleets: lobby: boot: "1m", fleets: ranked: trial: false`,
		expect{euLobby + startSeconds: `"180"`, euRanked + startSeconds: `"300"`, euRanked + holdSync: "absent"})
	for _, input := range []string{
		`fleets: lobby: syncWave: 1`,
		`project: argocd: syncOptions: ["PruneLast=true"]`,
		`objects: late: {apiVersion: "v1", kind: "ConfigMap", metadata: annotations: "argocd.argoproj.io/sync-wave": "1"}`,
		`objects: hook: {apiVersion: "v1", kind: "ConfigMap", metadata: annotations: "argocd.argoproj.io/hook": "PostSync"}`,
	} {
		wantValues(t, noCheck+"fleets: ranked: trial: false\n"+input, expect{euRanked + startSeconds: `"300"`})
	}
}

func TestAFailedTrialResizesOnlyWhatGitSizes(t *testing.T) {
	const size = trialJob + "spec.template.spec.containers.0.args.7"
	const right = "eu-west/main Role/fleetgen-trial rules.5.resourceNames"
	const seven = `regions: "eu-west": fleets: lobby: replicas: 7` + "\n"
	wantValues(t, seven, expect{size: `"--size=lobby=7"`, right: `["lobby"]`})
	wantValues(t, seven+`regions: "eu-west": argocd: ignoreDifferences: [
		{group: "agones.dev", kind: "Fleet", name: "lobby", jsonPointers: ["/spec/replicas"]}]`,
		expect{size: "absent", right: "absent"})
}
