//go:build integration

package hook

import (
	"fmt"
	"strings"
	"syscall"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

const (
	shortSoak = `trialSoak: "1s"`
	longSoak  = `trialSoak: "10m"`

	running = `containerStatuses: [{name: game, state: {running: {}}}]`
)

// beforeTrial syncs a build as far as its trial. The Job is not applied, since only Argo CD would replace it.
func (s hookStage) beforeTrial(tag, fields string) hookObject {
	s.Helper()
	objects := s.generate(tag, fields)
	job := s.find(objects, "Job", manifest.TrialJob)
	for _, o := range objects {
		if o != job && bySyncStep(o, job) <= 0 {
			s.apply(o)
		}
	}
	return job
}

func (s hookStage) trialServers() (names []string) {
	s.Helper()
	list, err := s.resource(agones.Version, "GameServer").
		List(s.Context(), metav1.ListOptions{LabelSelector: manifest.TrialLabel})
	s.must(err)
	for _, o := range list.Items {
		names = append(names, o.GetName())
	}
	return names
}

func (s hookStage) wantTrialServers(count int) {
	s.Helper()
	if names := s.trialServers(); len(names) != count {
		s.Errorf("the trial's servers are %v, want %d", names, count)
	}
}

// trialServer is a server of a running trial, for which the test plays Agones and the kubelet.
type trialServer struct {
	hookProcess
	name string
}

// nextServer waits until the hook has made its only server, other than an earlier one, and gives that server a pod.
func (p hookProcess) nextServer(earlier string) trialServer {
	p.Helper()
	limit := time.Now().Add(time.Minute)
	names := p.trialServers()
	for ; len(names) != 1 || names[0] == earlier; names = p.trialServers() {
		if time.Sleep(20 * time.Millisecond); time.Now().After(limit) {
			p.Fatalf("the trial's servers are %v:\n%s", names, p.output())
		}
	}
	const restricted = `image: game, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`
	p.apply(p.parse(`{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {
		restartPolicy: Never, serviceAccountName: fleetgen-trial,
		securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
		initContainers: [{name: logs, restartPolicy: Always, %[2]s}], containers: [{name: game, %[2]s}]}}`,
		names[0], restricted))
	return trialServer{p, names[0]}
}

func (t trialServer) setPod(status string) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("status: {" + status + "}"))
	t.must(err)
	_, err = t.resource("v1", "Pod").
		Patch(t.Context(), t.name, types.MergePatchType, data, metav1.PatchOptions{}, "status")
	t.must(err)
}

func (t trialServer) setState(state string) {
	t.Helper()
	t.patch("GameServer", t.name, "status: {state: "+state+"}")
}

func (t trialServer) becomeReady() trialServer {
	t.Helper()
	t.setPod(running)
	t.setState("Ready")
	t.await(t.name + " is Ready")
	return t
}

func (t trialServer) event(reason, message string) {
	t.Helper()
	t.apply(t.parse(`{apiVersion: v1, kind: Event, metadata: {name: %[1]s.%[2]s}, reason: %[3]s, message: %[4]q,
		involvedObject: {kind: GameServer, name: %[1]s, namespace: %[5]s}}`,
		t.name, strings.ToLower(reason), reason, message, t.namespace))
}

func (t trialServer) crash() {
	t.Helper()
	t.setPod(`containerStatuses: [{name: game, state: {terminated: {exitCode: 3, message: "no map\n\u001b[31mbye"}}}]`)
}

func trialScenarios() map[string]func(hookStage) {
	return map[string]func(hookStage){
		"a pass is remembered": func(s hookStage) {
			job := s.beforeTrial("1", shortSoak)
			s.start(job).nextServer("").becomeReady().ends(0, "the trial passed", "stayed up for 1s")
			s.wantTrialServers(0)
			s.start(s.beforeTrial("1", longSoak)).ends(0, "has run the template before")
		},
		"a revert needs no trial": func(s hookStage) {
			s.roll(s.generate("1", ""), "old", "Ready")
			s.patch("Fleet", "ranked", "status: {readyReplicas: 1}", "status")
			s.start(s.beforeTrial("1", "")).ends(0, "the template is unchanged")
			s.roll(s.generate("2", ""), "new")
			s.start(s.beforeTrial("1", "")).ends(0, "has run the template before")
		},
		"a late crash fails the retries too": func(s hookStage) {
			s.roll(s.generate("1", ""), "old", "Ready")
			s.patch("Fleet", "ranked", "spec: {replicas: 1}")
			job := s.beforeTrial("2", longSoak)
			server := s.start(job).nextServer("").becomeReady()
			server.event("Ready", "SDK.Ready() complete")
			server.crash()
			says := []string{"the game exited with code 3", "after Ready", "SDK.Ready() complete", "log: no map", `log: \x1b`}
			server.ends(1, says...)
			s.wantTrialServers(0)
			fleet, err := s.resource(agones.Version, "Fleet").Get(s.Context(), "ranked", metav1.GetOptions{})
			if spec := fmt.Sprint(fleet.Object["spec"]); err != nil || !strings.Contains(spec, "replicas:3") {
				s.Errorf("the Fleet did not get its size: %v %s", err, spec)
			}
			for range 3 {
				s.start(job).ends(1, says...)
			}
			s.start(job).nextServer("") // The sync after the retries starts afresh.
		},
		"missed pings": func(s hookStage) {
			server := s.start(s.beforeTrial("1", longSoak)).nextServer("")
			server.setPod(running)
			server.event("Unhealthy", "Health check failure")
			server.setState("Unhealthy")
			server.ends(1, "missed its health pings, before Ready", "raise health.initialDelaySeconds")
		},
		"exit 0": func(s hookStage) {
			server := s.start(s.beforeTrial("1", longSoak)).nextServer("").becomeReady()
			server.event("Shutdown", "Pod is in Succeeded state")
			s.must(s.resource(agones.Version, "GameServer").Delete(s.Context(), server.name, metav1.DeleteOptions{}))
			server.ends(1, "the game exited or called Shutdown")
		},
		"a sidecar restarts after Ready": func(s hookStage) {
			const restarted = `initContainerStatuses: [{name: logs, restartCount: %d, state: {running: {}},
				lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]`
			server := s.start(s.beforeTrial("1", longSoak)).nextServer("")
			server.setPod(fmt.Sprintf(restarted, 1))
			server.becomeReady().setPod(fmt.Sprintf(restarted, 2))
			server.ends(1, "the container logs ran out of memory")
		},
		"no room until a retry": func(s hookStage) {
			job := s.beforeTrial("1", shortSoak+`, trialDeadline: "10s"`)
			server := s.start(job).nextServer("")
			server.setPod(`conditions: [{type: PodScheduled, status: "False", message: Insufficient cpu}]`)
			server.ends(1, "no server was Ready after", "the pod has no node: Insufficient cpu")
			s.start(job).nextServer("").becomeReady().ends(0)
		},
		"an eviction and an outage": func(s hookStage) {
			proxy := s.proxy()
			first := s.startVia(proxy.address, s.beforeTrial("1", shortSoak)).nextServer("")
			first.setPod(`conditions: [{type: DisruptionTarget, status: "True", reason: EvictionByEvictionAPI}]`)
			second := first.nextServer(first.name)
			proxy.setDown(true)
			second.await("will try again")
			proxy.setDown(false)
			second.becomeReady().ends(0, "lost its pod: EvictionByEvictionAPI", "the trial passed")
		},
		"a match keeps its server": func(s hookStage) {
			job := s.beforeTrial("1", shortSoak)
			server := s.start(job).nextServer("")
			server.setState("Allocated")
			server.ends(0, "the trial passed")
			s.start(job).ends(0)
			s.wantTrialServers(1)
			server.setState("Ready")
			s.start(job).ends(0)
			s.wantTrialServers(0)
		},
		"a stopped Job leaves no server and no verdict": func(s hookStage) {
			job := s.beforeTrial("1", longSoak)
			server := s.start(job).nextServer("").becomeReady()
			s.must(server.cmd.Process.Signal(syscall.SIGTERM))
			server.ends(2, "interrupted")
			s.wantTrialServers(0)
			s.start(job).nextServer("")
		},
		"a plan from a later release": func(s hookStage) {
			job := s.beforeTrial("1", "")
			_, err := s.resource("v1", "ConfigMap").Patch(s.Context(), "ranked-trial", types.MergePatchType,
				[]byte(`{"data": {"servers": "2"}}`), metav1.PatchOptions{})
			s.must(err)
			s.start(job).ends(2, "this hook image is too old")
			s.wantTrialServers(0)
		},
	}
}
