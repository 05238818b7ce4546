//go:build integration

package verify

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
)

// shortWait is for a step that is meant to run out. Those before it keep the full timeout.
const shortWait = 200 * time.Millisecond

func TestKindBackend(t *testing.T) {
	c := startCluster(t)
	t.Run("passes", c.testPass)
	t.Run("diagnoses", c.testDiagnoses)
	t.Run("teardown", c.testTeardown)
}

// verify runs the kind backend with fake programs, and shortens the wait of the step that is to time out.
func (c *cluster) verify(ctx context.Context, options Options, timesOut string, targets ...Target) Report {
	r := newRun(Kind, options)
	if timesOut != "" {
		r.Observer = atStart{timesOut, func() {
			c.settle()
			r.Timeout = shortWait
		}}
	}
	r.onKind(ctx, r.prepare(plan(targets...)))
	return r.finish()
}

func (c *cluster) testPass(t *testing.T) {
	options := offline(t, Kind)
	tools := newFakeTools(t, c.url)
	usersConfig := filepath.Join(t.TempDir(), "config")
	t.Setenv("KUBECONFIG", usersConfig)
	t.Setenv("HELM_KUBEAPISERVER", c.url+"/users-own")
	tools.write("helm",
		`[ "$1" = version ] && echo v4.2.0 || { [ -z "$HELM_KUBEAPISERVER" ] && [ "$KUBECONFIG" = "${14}" ]; }`)
	var applied agones.Fleet
	var secret corev1.Secret
	c.control(t, script{start: func(c *cluster, fleet agones.Fleet) {
		applied, secret = fleet,
			must(kube.Get[corev1.Secret](t.Context(), c.client, kube.Core("secrets", "games"), "join-keys"))
		healthyStart(c, fleet)
	}})
	options.Overrides = Overrides{Load: []string{"game:dev"}, Images: []string{"ranked=game:dev"}}

	report := runBackend(t.Context(), plan(region(t, "eu"), region(t, "us")), options)
	requirePass(t, report)
	perRegion := `R/main: prepare namespace games
R/main: apply wave -1
R/main: apply wave 0
R/main: wait for Deployment/matchmaker
R/main: apply wave 2
R/main: hold a server of Fleet/ranked
R/main: wait for Fleet/ranked
R/main: apply PostSync wave 0
R/main: allocate from Fleet/ranked
R/main: roll Fleet/ranked under its match
`
	contains(t, stepNames(report), "kind: wait for Agones\nkind: install the other CRDs\n"+
		strings.ReplaceAll(perRegion, "R/", "eu/")+strings.ReplaceAll(perRegion, "R/", "us/")+"kind: remove the cluster\n")
	calls := regexp.MustCompile(`\S*/fleetgen-kind-\d+`).ReplaceAllString(tools.calls(), "DIR")
	name := regexp.MustCompile(`fleetgen-[a-z2-7]{10}`).FindString(calls)
	contains(t, strings.ReplaceAll(calls, name, "NAME"), `
kind create cluster --name NAME --image `+
		`kindest/node:v1.34.0@sha256:7416a61b42b1662ca6ca89f02028ac133a309a2a30ba309614e8ec94d976dc5a`+
		` --kubeconfig DIR/kubeconfig --retain
kind load docker-image --name NAME game:dev
helm install agones agones --repo https://agones.dev/chart/stable --version 1.59.0`+
		` --namespace agones-system --create-namespace`+
		` --values DIR/values.yaml --kubeconfig DIR/kubeconfig --server-side=false
kind delete cluster --name NAME --kubeconfig DIR/kubeconfig
`)
	if pod := applied.Spec.Template.Spec.Template.Spec; pod.Containers[0].Image != "game:dev" || pod.NodeSelector != nil ||
		len(secret.Data["current"]) == 0 {
		t.Errorf("the cluster got the pod %+v and the secret %v", pod, secret.Data)
	}
	contains(t, strings.Join(report.Changes, "\n"),
		"Fleet/ranked: nodeSelector removed; cpu request of game lowered from 4 to 20m")
	if _, err := os.Stat(usersConfig); err == nil {
		t.Error("the user's kubeconfig was written")
	}
	requireNoTempFiles(t)
}

func exitsAtOnce() script {
	return script{start: func(c *cluster, fleet agones.Fleet) { c.putServer(fleet, "Shutdown") }}
}

func pod(status string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: ranked-a, labels: {agones.dev/role: gameserver}},
		spec: {nodeName: node, serviceAccountName: agones-sdk,
			containers: [{name: game, image: game}, {name: mute, image: mute}]},
		status: {` + status + "}}\n---\n"
}

func game(state string) string {
	return pod(`phase: Running,
		containerStatuses: [{name: game, image: game, imageID: x, ready: false, restartCount: 1, ` + state + `}]`)
}

func waiting(reason, message string) string {
	return game(fmt.Sprintf(`state: {waiting: {reason: %s, message: %q}}`, reason, message))
}

func unschedulable(message string) string {
	return pod(fmt.Sprintf(`conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: %q}]`,
		message))
}

func event(kind, eventType, reason, message string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Event, metadata: {name: %s}, "+
		"involvedObject: {kind: %s, name: ranked-a, namespace: games}, type: %s, reason: %s, message: %q}\n---\n",
		strings.ToLower(kind+reason), kind, eventType, reason, message)
}

func (c *cluster) testDiagnoses(t *testing.T) {
	const (
		holdWait            = "hold a server of Fleet/ranked"
		fleetWait, rollWait = "wait for Fleet/ranked", "roll Fleet/ranked under its match"
		crashed             = `state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 3}}`
		scheduled           = `{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: ranked-a}, spec: {template: {` +
			podSpec + "}}, status: {state: Scheduled}}\n---\n"
		podReady = `phase: Running, conditions: [{type: Ready, status: "True"}]`
	)
	writes := func(text string) script { return script{start: func(c *cluster, _ agones.Fleet) { c.put(text) }} }
	for name, d := range map[string]struct {
		script  script
		before  string
		drop    string
		step    string
		cause   string
		fault   Fault
		summary string
		dump    []string
	}{
		"no room on the node": {script: writes(unschedulable("0/1 nodes are available: 1 Insufficient ephemeral-storage.")),
			cause: "resource-pressure", fault: Environment, summary: "Insufficient ephemeral-storage",
			dump: []string{"capacity: cpu=2 memory=7Gi", "Ready=True"}},
		"a full disk, not the crash that follows": {
			script: writes(game(crashed)), before: "disk",
			cause: "resource-pressure", fault: Environment, summary: "DiskPressure"},
		"no free host port": {
			script: writes(unschedulable("0/1 nodes are available: " +
				"1 node(s) didn't have free ports for the requested pod ports.")), cause: "host-port",
		},
		"an unknown image": {
			script: writes(waiting("ImagePullBackOff", `Back-off pulling image "ranked:1.0.0"`)), cause: "image-pull",
			summary: "ranked:1.0.0",
		},
		"a registry out of reach": {script: writes(waiting("ImagePullBackOff", "Back-off") +
			event("Pod", "Warning", "Failed", "Failed to pull image: dial tcp: i/o timeout")),
			cause: "image-pull", fault: Environment},
		"a registry that is down": {script: writes(waiting("ErrImagePull", "unexpected status: 503 Service Unavailable")),
			cause: "image-pull", fault: Environment},
		"a registry that refuses connections": {script: writes(waiting("ErrImagePull", "connect: connection refused")),
			cause: "image-pull", fault: Environment},
		"a missing key": {
			script: writes(waiting("CreateContainerConfigError", "couldn't find key next in Secret games/join-keys")),
			cause:  "missing-secret", summary: "key next",
		},
		"a missing mounted secret": {script: writes(waiting("ContainerCreating", "") +
			event("Pod", "Warning", "FailedMount", `MountVolume.SetUp failed for volume "tls" : secret "tls" not found`)),
			cause: "missing-secret", summary: `"tls" not found`},
		"a crash": {script: writes(game(crashed)), cause: "crash", summary: "container game exited with code 3",
			dump: []string{
				"games/ranked-a  0/2 ready  CrashLoopBackOff", "last state: exited with code 3", "container mute\nnot collected",
				"/games/ranked-a/game previous=\n", "/games/ranked-a/game previous=true\n"}},
		"out of memory": {
			script: writes(game(`state: {terminated: {exitCode: 137, reason: OOMKilled}}`)), cause: "crash",
			summary: "too much memory",
		},
		"a liveness probe, not the kill that follows": {script: writes(game(crashed) +
			event("Pod", "Normal", "Killing", "Container game failed liveness probe, will be restarted")),
			cause: "failing-probe"},
		"a readiness probe": {script: writes(game(`state: {running: {}}`) +
			event("Pod", "Warning", "Unhealthy", "Readiness probe failed: connection refused")),
			cause: "failing-probe", dump: []string{"Warning  Unhealthy  Pod games/ranked-a: Readiness probe failed"}},
		"no health pings": {
			script: writes(event("GameServer", "Warning", "Unhealthy", "Health check failure")), cause: "failing-probe",
		},
		"no SDK account": {script: writes(event("GameServer", "Warning", "Error",
			`pods "ranked-a" is forbidden: error looking up service account games/agones-sdk: `+
				`serviceaccount "agones-sdk" not found`)),
			cause: "sdk-account"},
		"no SDK binding": {
			script: writes(scheduled + pod(podReady)), drop: "RoleBinding", cause: "sdk-account", summary: "not bound",
		},
		"Pod Security": {
			script: writes(event("GameServer", "Warning", "Error",
				`pods "ranked-a" is forbidden: violates PodSecurity "baseline:latest": hostPort`)), cause: "pod-security",
		},
		"a refused pod": {
			script: writes(event("GameServer", "Warning", "Error", `pods "ranked-a" is forbidden: failed quota`)),
			cause:  "pod-refused",
		},
		"never Ready": {
			script: writes(scheduled + pod(podReady)), cause: "never-ready",
			dump: []string{"games/ranked-a  Scheduled", "kubelet served"},
		},
		"a warning that a pod got over": {script: writes(pod(podReady) +
			event("Pod", "Warning", "Unhealthy", "Readiness probe failed")),
			cause: "unexplained", summary: "it has no server"},
		"servers that exist but are not Ready": {script: script{start: func(c *cluster, fleet agones.Fleet) {
			c.putServer(fleet, "Ready")
			c.patch(agonesResource("fleets", "games").Path(fleet.Name, "status"), `{"status":{"replicas":2,"readyReplicas":1}}`)
		}}, step: fleetWait, cause: "unexplained", summary: "status.readyReplicas is 1 of 2"},
		"a game that exits 0": {script: exitsAtOnce(), cause: "crash", summary: "the game exited or called Shutdown"},
		"Agones cannot start": {script: script{agonesDown: true}, before: "agones", step: "wait for Agones",
			cause: "crash", fault: Environment, dump: []string{
				"--- previous log of agones-system/ranked-a", "--- kind and helm",
			}},
		"nothing to allocate": {script: script{start: func(c *cluster, fleet agones.Fleet) {
			c.putServer(fleet, "Reserved")
			c.patch(agonesResource("fleets", "games").Path(fleet.Name, "status"), `{"status":{"readyReplicas":2}}`)
		}}, step: "allocate from Fleet/ranked", cause: "unexplained", summary: "UnAllocated"},
		"a roll that never starts": {
			script: script{roll: func(*cluster, agones.Fleet) {}}, step: rollWait, cause: "unexplained",
			summary: "no GameServerSet",
		},
		"a new build that is never Ready": {script: script{roll: func(*cluster, agones.Fleet) {},
			start: func(c *cluster, fleet agones.Fleet) {
				healthyStart(c, fleet)
				c.putSet(fleet, "new", 0)
			}}, step: rollWait, cause: "unexplained", summary: "it has 0 Ready, and the old build 2"},
		"a match that is deleted": {script: script{roll: func(c *cluster, fleet agones.Fleet) {
			c.empty("games", "agones.dev/v1 gameservers")
			healthyRoll(c, fleet)
		}}, step: rollWait, cause: "match-lost", summary: "ranked-a was deleted"},
		"a match that is shut down": {script: script{roll: func(c *cluster, fleet agones.Fleet) {
			c.putServer(fleet, "Shutdown")
			healthyRoll(c, fleet)
		}}, step: rollWait, cause: "match-lost", summary: "is Shutdown"},
	} {
		t.Run(name, func(t *testing.T) {
			options := offline(t, Kind)
			options.CRDDirs = nil
			tools := newFakeTools(t, c.url)
			switch d.before {
			case "disk":
				c.patch(kube.Core("nodes", "").Path("node", "status"),
					`{"status":{"conditions":[{"type":"Ready","status":"True"},{"type":"DiskPressure","status":"True"}]}}`)
			case "agones":
				c.put(strings.Replace(game(crashed), "labels: {agones.dev/role: gameserver}", "namespace: agones-system", 1))
			}
			c.control(t, d.script)
			d.step, d.fault = cmp.Or(d.step, holdWait), cmp.Or(d.fault, Manifests)
			timesOut := d.step
			if d.cause == "match-lost" { // it ends the wait by itself
				timesOut = ""
			}

			report := c.verify(t.Context(), options, timesOut, without(region(t, "eu"), "Rollout", "ExternalSecret", d.drop))
			step := firstFailure(t, report)
			if f := step.Failure; step.Name != d.step || f.Cause != d.cause || report.Fault() != d.fault || f.Remedy == "" {
				t.Errorf("%q failed with %+v, want %q, %s, %s\n%s", step.Name, f.Diagnosis, d.step, d.cause, d.fault,
					dumpText(step))
			}
			contains(t, step.Failure.Summary, d.summary)
			contains(t, dumpText(step), d.dump...)
			contains(t, tools.calls(), "kind delete cluster")
		})
	}

	t.Run("a crashed pod that is gone by the end", func(t *testing.T) {
		newFakeTools(t, c.url)
		c.control(t, script{})
		c.put(`{apiVersion: v1, kind: Namespace, metadata: {name: games}}` + "\n---\n" +
			strings.Replace(game(crashed), "gameserver", "other", 1))
		r := newRun(Kind, Options{Timeout: shortWait})
		r.started, r.client, r.currentTarget = true, c.client,
			currentTarget{target: region(t, "eu"), namespaces: []string{"games"}}
		r.step(t.Context(), "eu", "wait", func() error {
			return r.wait(t.Context(), "it", func(context.Context) (string, error) {
				c.empty("games", "v1 pods")
				return "nothing is Ready", nil
			})
		})
		step := firstFailure(t, r.report)
		contains(t, step.Failure.Cause+dumpText(step), "crash--- nodes", "--- pods\nnone",
			"as it was before it was replaced", "/games/ranked-a/game previous=true")
	})
	t.Run("a cluster that Agones does not support", func(t *testing.T) {
		newFakeTools(t, c.url)
		target := bareFleet(t)
		target.Platform.Versions.Agones, target.Platform.Versions.Kubernetes = "1.49", "1.30"
		if supports("1.49", must(c.client.Version(t.Context()))) == nil {
			t.Skip("this kube-apiserver is old enough for Agones 1.49")
		}
		step := firstFailure(t, c.verify(t.Context(), Options{}, "", target))
		contains(t, step.Name+step.Failure.Cause+string(step.Failure.Fault), "wait for the node", "version-mismatch",
			"environment")
	})
}

func (c *cluster) testTeardown(t *testing.T) {
	target := func() Target { return without(region(t, "eu"), "Rollout", "ExternalSecret") }
	t.Run("Ctrl-C during a wait", func(t *testing.T) {
		tools := newFakeTools(t, c.url)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c.control(t, script{roll: func(*cluster, agones.Fleet) { cancel() }})
		report := c.verify(ctx, Options{KeepOnFailure: true}, "", target())
		step := firstFailure(t, report)
		contains(t, step.Failure.Cause+dumpText(step)+tools.calls(), "interrupted", "games/ranked-a  Allocated",
			"kind delete cluster")
		requireNoTempFiles(t)
	})
	t.Run("kept", func(t *testing.T) {
		tools := newFakeTools(t, c.url)
		c.control(t, exitsAtOnce())
		kept := c.verify(t.Context(), Options{KeepOnFailure: true}, "", target()).Kept
		if _, err := os.Stat(kept.Kubeconfig); err != nil || strings.Contains(tools.calls(), "delete") {
			t.Errorf("%v after\n%s", err, tools.calls())
		}
		contains(t, kept.Connect+kept.Remove, "kubectl --kubeconfig ", "kind delete cluster --name fleetgen-")
	})
	t.Run("a pass keeps nothing", func(t *testing.T) {
		tools := newFakeTools(t, c.url)
		c.control(t, script{})
		requirePass(t, c.verify(t.Context(), Options{KeepOnFailure: true}, "", target()))
		contains(t, tools.calls(), "kind delete cluster")
	})
}
