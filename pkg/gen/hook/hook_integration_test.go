//go:build integration

package hook

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

// TestHooks runs the generated Jobs' commands as their generated accounts, under real RBAC.
func TestHooks(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "fleetgen")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../../cmd/fleetgen")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	server := apiservertest.Start(t, "Fleet", "GameServerSet", "GameServer")
	for group, scenarios := range map[string]map[string]func(hookStage){
		"trial": trialScenarios(), "drain": drainScenarios(), "verify": verifyScenarios(),
		"jobs": {"least privilege": hooksHaveLeastPrivilege},
	} {
		for name, scenario := range scenarios {
			t.Run(group+" "+name, func(t *testing.T) {
				t.Parallel()
				namespace := strings.ToLower(group + "-" + strings.ReplaceAll(name, " ", "-"))
				s := hookStage{T: t, binary: binary, admin: server.Config, namespace: namespace}
				s.apply(s.parse(`{apiVersion: v1, kind: Namespace,
					metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}`, s.namespace))
				scenario(s)
			})
		}
	}
}

// beforeDrain has build 1 running with two matches, and build 2 synced as far as its drain.
func (s hookStage) beforeDrain(drain string) hookObject {
	s.Helper()
	s.roll(s.generate("1", ""), "old", "Allocated", "Allocated", "Ready")
	return s.syncUpTo(s.generate("2", "drain: {"+drain+"}"), "ranked-drain")
}

func drainScenarios() map[string]func(hookStage) {
	return map[string]func(hookStage){
		"first install": func(s hookStage) {
			s.start(s.syncUpTo(s.generate("1", `drain: grace: "2m"`), "ranked-drain")).ends(0, "does not exist yet")
		},
		"first install without a trial": func(s hookStage) {
			s.start(s.syncUpTo(s.generate("1", `trial: false, drain: grace: "2m"`), "ranked-drain")).
				ends(0, "does not exist yet")
		},
		"unchanged build": func(s hookStage) {
			s.roll(s.generate("1", ""), "old", "Allocated")
			s.patch("Fleet", "ranked",
				`spec: {template: {spec: {health: {disabled: false}, sdkServer: {}, template: {metadata: {}}}}}`)
			s.start(s.syncUpTo(s.generate("1", `drain: {grace: "1s", force: true}`), "ranked-drain")).ends(0, "unchanged")
			s.wantServers("old-0")
		},
		"matches end in time": func(s hookStage) {
			p := s.start(s.beforeDrain(`grace: "2m", force: true`))
			p.await("2 of 2 still Allocated")
			s.wantServers("old-0(marked) old-1(marked) old-2")
			s.setStates("old", "Shutdown", "Ready")
			p.ends(0, "2 servers finished")
			s.wantServers("old-0(marked) old-1(marked) old-2")
		},
		"matches go on": func(s hookStage) {
			s.start(s.beforeDrain(`grace: "1s"`)).ends(0, "2 of 2 servers still Allocated after 1s", "go on")
			s.wantServers("old-0(marked) old-1(marked) old-2")
		},
		"force spares a match that had no notice": func(s hookStage) {
			p := s.start(s.beforeDrain(`grace: "8s", force: true`))
			p.await("marked 2")
			s.setStates("old", "Allocated", "Ready", "Allocated")
			p.ends(0, "ended by force", "deleted GameServer old-0", "1 server Allocated during the wait")
			s.wantServers("old-1(marked) old-2(marked)")
		},
		"rollback spares the build it returns to": func(s hookStage) {
			first := s.generate("1", `drain: {grace: "1s", force: true}`)
			s.roll(first, "first", "Allocated")
			s.roll(s.generate("2", ""), "second", "Allocated", "Ready")
			s.start(s.syncUpTo(first, "ranked-drain")).ends(0, "ended by force")
			s.wantServers("first-0 second-1")
		},
		"more servers than a page": func(s hookStage) {
			s.roll(s.generate("1", ""), "old", slices.Repeat([]string{"Allocated"}, 260)...)
			s.start(s.syncUpTo(s.generate("2", `drain: grace: "1s"`), "ranked-drain")).ends(0, "marked 260")
			if marked := strings.Count(s.servers(), "(marked)"); marked != 260 {
				s.Errorf("%d are marked", marked)
			}
		},
		"outage that ends": func(s hookStage) {
			proxy := s.proxy()
			proxy.setDown(true)
			p := s.startVia(proxy.address, s.beforeDrain(`grace: "2m"`))
			p.await("will try again")
			proxy.setDown(false)
			p.await("marked 2")
			s.setStates("old", "Shutdown", "Shutdown")
			p.ends(0, "2 servers finished")
		},
		"outage is no first install": func(s hookStage) {
			proxy := s.proxy()
			proxy.setDown(true)
			s.startVia(proxy.address, s.beforeDrain(`grace: "2m"`), "--retry-for=1s").ends(2, "gave up on the API server")
		},
		"outage that lasts": func(s hookStage) {
			proxy := s.proxy()
			p := s.startVia(proxy.address, s.beforeDrain(`grace: "4s", force: true`), "--retry-for=2s")
			p.await("marked 2")
			proxy.setDown(true)
			p.ends(2, "gave up on the API server")
			s.wantServers("old-0(marked) old-1(marked) old-2")
		},
		"SIGTERM": func(s hookStage) {
			p := s.start(s.beforeDrain(`grace: "2m", force: true`))
			p.await("marked 2")
			s.must(p.cmd.Process.Signal(syscall.SIGTERM))
			p.ends(2, "interrupted")
			s.wantServers("old-0(marked) old-1(marked) old-2")
		},
	}
}

// beforeVerify has both builds' servers in the given states, and a Fleet status that looks healthy.
func (s hookStage) beforeVerify(verify, old, current string) hookObject {
	s.Helper()
	if old != "" {
		s.roll(s.generate("1", ""), "old", strings.Fields(old)...)
	}
	objects := s.generate("2", "verify: {"+verify+"}")
	s.roll(objects, "new", strings.Fields(current)...)
	s.patch("Fleet", "ranked", "status: {replicas: 3, readyReplicas: 3}", "status")
	return s.syncUpTo(objects, "ranked-verify")
}

func verifyScenarios() map[string]func(hookStage) {
	return map[string]func(hookStage){
		"first install": func(s hookStage) {
			p := s.start(s.beforeVerify("", "", "Starting Starting Starting"))
			p.await("waiting: the new build has 0 Ready servers")
			s.setStates("new", "Ready", "Ready", "Ready")
			p.ends(0, "has 3 Ready servers")
		},
		"unchanged build": func(s hookStage) {
			s.start(s.beforeVerify("", "", "Ready Ready Allocated")).ends(0, "has 2 Ready servers")
		},
		"slow roll": func(s hookStage) {
			s.start(s.beforeVerify(`deadline: "1s"`, "Ready Ready", "Ready")).ends(0, "the roll is not over")
		},
		"crashing build": func(s hookStage) {
			job := s.beforeVerify(`deadline: "1s"`, "Allocated", "Unhealthy Shutdown")
			s.apply(s.parse(`{apiVersion: v1, kind: Event, metadata: {name: crash}, type: Warning, reason: Unhealthy,
				message: Issue with Gameserver pod,
  involvedObject: {kind: GameServer, name: new-gone1, namespace: %s}}`, s.namespace))
			s.start(job).ends(1, "failed after 1s", "1 server Unhealthy, such as new-0",
				"GameServer Unhealthy: Issue with Gameserver pod")
		},
		"never-ready build": func(s hookStage) {
			s.start(s.beforeVerify(`deadline: "1s"`, "Ready Ready Ready", "Scheduled Scheduled")).
				ends(1, "0 Ready servers and needs 1", "old builds: 3 Ready", "2 servers Scheduled", "has not called Ready")
		},
		"every server Allocated": func(s hookStage) {
			s.start(s.beforeVerify("minReady: 2", "Allocated Allocated Allocated", "")).
				ends(0, "every server is Allocated", "note: the new build has not run yet")
		},
		"size 0": func(s hookStage) {
			job := s.beforeVerify("minReady: 2", "Allocated", "")
			s.patch("Fleet", "ranked", "spec: {replicas: 0}")
			s.start(job).ends(0, "size 0", "note:")
		},
		"floor of Ready servers": func(s hookStage) {
			s.start(s.beforeVerify(`deadline: "1s", minReady: 2`, "", "Ready Allocated Allocated")).
				ends(1, "1 Ready server and needs 2")
		},
		"floor on a counter": func(s hookStage) {
			p := s.start(s.beforeVerify(`counter: {key: "rooms", minAvailable: 9, minCount: 3}`,
				"", "Ready Allocated Scheduled"))
			p.await(`room for 6 in counter "rooms" and needs 9`)
			s.setStates("new", "Ready", "Allocated", "Ready")
			p.ends(0)
		},
		"outage that ends": func(s hookStage) {
			proxy := s.proxy()
			p := s.startVia(proxy.address, s.beforeVerify("", "", "Starting Starting Starting"))
			p.await("waiting")
			proxy.setDown(true)
			p.await("will try again")
			s.setStates("new", "Ready", "Ready", "Ready")
			proxy.setDown(false)
			p.ends(0, "has 3 Ready servers")
		},
		"outage that lasts": func(s hookStage) {
			proxy := s.proxy()
			proxy.setDown(true)
			s.startVia(proxy.address, s.beforeVerify(`deadline: "1s"`, "", "Ready Ready Ready"), "--retry-for=1s").
				ends(2, "gave up on the API server")
		},
		"SIGTERM": func(s hookStage) {
			p := s.start(s.beforeVerify("", "Ready Ready", "Ready"))
			p.await("waiting")
			s.must(p.cmd.Process.Signal(syscall.SIGTERM))
			p.ends(2, "interrupted")
		},
	}
}

func hooksHaveLeastPrivilege(s hookStage) {
	for _, c := range []struct{ fields, job, want string }{
		{`drain: grace: "1m"`, "ranked-drain",
			"get fleets/ranked, list gameserversets, list gameservers, patch gameservers"},
		{`drain: {grace: "1m", force: true}`, "ranked-drain",
			"get fleets/ranked, list gameserversets, list gameservers, patch gameservers, delete gameservers"},
		{"", "ranked-verify", "get fleets/ranked, list gameserversets, list gameservers, list events"},
		{"", "fleetgen-trial", "get configmaps/ranked-trial, patch configmaps/ranked-trial, get fleets/ranked, " +
			"create gameservers, get gameservers, list gameservers, delete gameservers, get pods/pods/log, list events, " +
			"patch fleets/scale/ranked"},
	} {
		job := s.syncUpTo(s.generate("1", c.fields), c.job)
		if got := s.rights(job); got != c.want {
			s.Errorf("%s %s may %s", c.job, c.fields, got)
		}
		// The namespace enforces the restricted Pod Security level.
		pod, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&corev1.Pod{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{GenerateName: "hook-"},
			Spec: s.typedJob(job).Spec.Template.Spec,
		})
		s.must(err)
		_, err = s.resource("v1", "Pod").Create(s.Context(), &unstructured.Unstructured{Object: pod}, metav1.CreateOptions{})
		s.must(err)
		for _, name := range []string{"ranked-drain", "ranked-verify"} {
			_ = s.resource("batch/v1", "Job").Delete(s.Context(), name,
				metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
		}
	}
}

// rights asks the API server what a Job's account may do, beyond what every account may.
func (s hookStage) rights(job hookObject) string {
	config := rest.AnonymousClientConfig(s.admin)
	config.BearerToken = s.token(job)
	review := s.parse(`{apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview,
		spec: {namespace: %s}}`, s.namespace)
	answer, err := dynamic.NewForConfigOrDie(config).
		Resource(review.GroupVersionKind().GroupVersion().WithResource("selfsubjectrulesreviews")).
		Create(s.Context(), review, metav1.CreateOptions{})
	s.must(err)
	var typed authorizationv1.SelfSubjectRulesReview
	s.must(runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, &typed))
	var rights []string
	for _, rule := range typed.Status.ResourceRules {
		if !strings.HasSuffix(rule.APIGroups[0], ".k8s.io") {
			for _, verb := range rule.Verbs {
				rights = append(rights, verb+" "+strings.Join(slices.Concat(rule.Resources, rule.ResourceNames), "/"))
			}
		}
	}
	return strings.Join(rights, ", ")
}
