//go:build integration

package status_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/testing/clustertest"
	"fleetgen/pkg/gen/status"
)

// input is one region with the fleet ranked at a build, and more.
func input(build, more string) string {
	return clustertest.Europe + `fleets: ranked: {
		image: "r.example.com/server:` + build + `"
		ports: game: containerPort: 7777
		resources: requests: {cpu: "1", memory: "1024Mi"}
		autoscaler: buffer: {bufferSize: 2, maxReplicas: *10 | int}
	}
	` + more
}

// stage is a deployed project in which ranked has two Ready servers and one match, on build 1.
type stage struct {
	*clustertest.Stage
	set     string
	options status.Options
}

func TestStatus(t *testing.T) {
	server := apiservertest.Start(t, "Fleet", "GameServerSet", "GameServer", "FleetAutoscaler", "Rollout", "Application")
	for name, test := range map[string]func(*stage){
		"current": current, "behind": behind, "rolling": rolling, "missing": missing, "orphan": orphan,
		"capacity": capacity, "ceiling": ceiling, "failed trial": failedTrial, "services": services,
		"unreachable": unreachable, "no fallback": noFallback, "sync": stuckSync, "wait": wait,
		"no Ready server": noReadyServer, "crash loop": crashLoop, "missing config": missingConfig,
		"dropped field": droppedField, "soak": soak, "paging": paging, "documented RBAC": documentedRBAC,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &stage{Stage: clustertest.New(t, server, input("1", ""))}
			s.options = status.Options{Kubeconfig: server.Kubeconfig, Timeout: 3 * time.Minute}
			s.set = s.Run("ranked", "Ready", "Ready", "Allocated")
			s.Autoscale("ranked", 3)
			test(s)
		})
	}
}

func (s *stage) look() *status.Report {
	s.Helper()
	report, findings, err := status.Run(s.Context(), s.Project, s.options)
	if report == nil || err != nil {
		s.Fatalf("status: %v %+v", err, findings)
	}
	return report
}

// expect checks the state of a fleet or service of the region eu, and some text of its reason.
func (s *stage) expect(name string, state status.State, reason string) status.Workload {
	s.Helper()
	report := s.look()
	for _, w := range report.Workloads() {
		if w.Name == name && w.Region == "eu" {
			if w.State != state || !strings.Contains(w.Reason, reason) || state != status.Current && !report.Differs() {
				s.Fatalf("got %#v and %+v, want %s and %q", w, report.Unreadable, state, reason)
			}
			return w
		}
	}
	s.Fatalf("%s is not in %+v", name, report)
	return status.Workload{}
}

func current(s *stage) {
	if w := s.expect("ranked", status.Current, ""); w.Ready != 2 || w.Allocated != 1 || w.AtCeiling {
		s.Errorf("got %+v", w)
	}
	if report := s.look(); report.Differs() || len(report.Fleets) != 1 {
		s.Errorf("a healthy project, whose trial is no fleet, gave %+v", report)
	}
}

func behind(s *stage) {
	s.Commit(input("2", ""))
	if w := s.expect("ranked", status.Behind, "still has r.example.com/server:1"); w.Image != "r.example.com/server:2" {
		s.Errorf("the wanted build is %s", w.Image)
	}
	s.Commit(input("1", `fleets: ranked: env: MODE: "duel"`))
	s.expect("ranked", status.Behind, "env.MODE")
}

func rolling(s *stage) {
	s.Commit(input("2", ""))
	s.Deploy()
	s.Run("ranked", "Scheduled", "Unhealthy")
	w := s.expect("ranked", status.Rolling, "2 old, 0 new")
	if details := strings.Join(w.Details, "\n"); !strings.Contains(details, "1 Unhealthy: the game crashed") {
		s.Errorf("the details are %q", details)
	}
	s.Must(s.Client.Delete(s.Context(), s.ServerPath(s.set, 0)))
	s.Must(s.Client.Delete(s.Context(), s.ServerPath(s.set, 1)))
	s.expect("ranked", status.Rolling, "1 of 3 servers are up")

	s.Run("ranked", "Ready", "Ready")
	want := []status.Build{
		{Image: "r.example.com/server:2", Wanted: true, Ready: 2}, {Image: "r.example.com/server:1", Allocated: 1},
	}
	if w := s.expect("ranked", status.Current, ""); !slices.Equal(w.Builds, want) {
		s.Errorf("with a match on the old build, the builds are %+v", w.Builds)
	}
}

const casual = `fleets: casual: {image: "r.example.com/server:1", ports: game: containerPort: 7777, replicas: *2 | int}
`

func missing(s *stage) {
	s.Commit(input("1", casual))
	s.expect("casual", status.Missing, "no such Fleet")
}

func orphan(s *stage) {
	s.Commit(input("1", casual))
	s.Deploy()
	s.Run("casual", "Ready", "Allocated")
	s.Commit(input("1", ""))
	if w := s.expect("casual", status.Orphan, ""); w.Allocated != 1 || w.Command != "fleetgen cleanup --region eu" {
		s.Errorf("got %+v", w)
	}
	s.Patch(s.FleetPath("casual"), `metadata: {annotations: {%s: "neighbour:agones.dev/Fleet:%s/casual"}}`,
		live.TrackingAnnotation, s.Namespace)
	if report := s.look(); report.Differs() {
		s.Errorf("a neighbour's Fleet is reported: %+v", report.Fleets)
	}
}

func capacity(s *stage) {
	s.Commit(input("1", casual+`fleets: ranked: autoscaler: buffer: minReplicas: 3`))
	s.expect("ranked", status.Behind, "policy.buffer.minReplicas")
	s.Deploy()
	s.Run("casual", "Ready", "Ready")
	s.expect("casual", status.Current, "")
	s.Commit(input("1", casual+`fleets: casual: replicas: 5`))
	s.expect("casual", status.Behind, "replicas: 2, and out/ says 5")
	s.expect("ranked", status.Behind, "policy.buffer.minReplicas")
	s.Commit(input("1", `fleets: ranked: state: "draining"`))
	s.expect("ranked", status.Behind, "replicas: 3, and out/ says 0")
}

func ceiling(s *stage) {
	s.Commit(input("1", `fleets: ranked: autoscaler: buffer: maxReplicas: 3`))
	s.Deploy()
	if w := s.expect("ranked", status.Current, ""); !w.AtCeiling {
		s.Errorf("got %+v", w)
	}
	s.Patch(s.Path("autoscaling.agones.dev/v1", "fleetautoscalers", "ranked", "status"), `status: {ableToScale: false}`)
	s.expect("ranked", status.Rolling, "not able to scale")
}

func failedTrial(s *stage) {
	s.Commit(input("2", ""))
	s.Deploy((*manifest.Object).IsTrial)
	s.expect("ranked", status.Behind, "the trial is running")
	job := s.Path("batch/v1", "jobs", manifest.TrialJob)
	uid := s.Get(job).Str("metadata", "uid")
	s.Apply(`{apiVersion: v1, kind: Event, metadata: {name: refused}, type: Warning, reason: FailedCreate,
		message: minimum cpu usage is 50m, involvedObject: {kind: Job, uid: %q, namespace: %s}}`, uid, s.Namespace)
	s.expect("ranked", status.Behind, "the trial's Job cannot start: minimum cpu usage is 50m")

	s.Apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)
	pod := s.Apply(`{apiVersion: v1, kind: Pod, spec: {containers: [{name: trial, image: old}]},
		metadata: {name: fleetgen-trial-abcde, labels: {batch.kubernetes.io/controller-uid: %q}}}`, uid)
	s.Patch(pod.Path+"/status", `status: {containerStatuses: [{name: trial,
		state: {terminated: {exitCode: 2, message: "fleetgen: unknown flag: --namespace"}}}]}`)
	s.Patch(job+"/status", `status: {startTime: "2030-01-01T00:00:00Z", conditions: [
		{type: FailureTarget, status: "True", reason: BackoffLimitExceeded},
		{type: Failed, status: "True", reason: BackoffLimitExceeded}]}`)
	s.expect("ranked", status.Behind, "the hook image r.example.com/fleetgen:1 is too old")

	config := s.Path("v1", "configmaps", "ranked-trial")
	plan, err := manifest.ReadTrialPlan(map[string]string{"template": s.Get(config).Str("data", "template")})
	s.Must(err)
	s.Patch(config, `data: {record: '{"failure": {"template": %q, "reason": "no server was Ready",
		"events": ["cannot pull the image"], "log": ["last words"]}}'}`, plan.Template.Digest())
	w := s.expect("ranked", status.Behind, "the trial of r.example.com/server:2 failed: no server was Ready")
	if !w.Failed || !strings.Contains(strings.Join(w.Details, "; "), "event: cannot pull the image; log: last words") ||
		!strings.HasPrefix(w.Command, "kubectl --context ") {
		s.Errorf("got %+v", w)
	}

	s.Commit(input("3", ""))
	if w := s.expect("ranked", status.Behind, "still has"); w.Failed {
		s.Errorf("the trial of an earlier build counts against its fix: %+v", w)
	}
}

func services(s *stage) {
	const two = `for name, kind_ in {queue: "Deployment", lobby: "Rollout"} {
		services: (name): {kind: kind_, replicas: 2, readinessProbe: tcpSocket: port: 80, image: "r.example.com/web:`
	s.Commit(input("1", two+`1"}}`))
	s.expect("queue", status.Missing, "no such Deployment")
	s.Deploy()
	s.expect("queue", status.Rolling, "has not seen the change")
	queue := s.Path("apps/v1", "deployments", "queue")
	s.Patch(queue+"/status", `status: {observedGeneration: %s, replicas: 2, updatedReplicas: 2, readyReplicas: 2,
		availableReplicas: 2}`, s.Get(queue).Str("metadata", "generation"))
	s.expect("queue", status.Current, "")

	lobby := s.Path("argoproj.io/v1alpha1", "rollouts", "lobby")
	s.Patch(lobby+"/status", `status: {observedGeneration: %q, phase: Degraded, message: aborted}`,
		s.Get(lobby).Str("metadata", "generation"))
	if w := s.expect("lobby", status.Rolling, "aborted"); !w.Failed {
		s.Errorf("got %+v", w)
	}
	s.Commit(input("1", two+`2"}}`))
	s.expect("queue", status.Behind, "still has r.example.com/web:1")
}
