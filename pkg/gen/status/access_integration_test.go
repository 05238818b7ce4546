//go:build integration

package status_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/status"
)

func unreachable(s *stage) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	s.Cleanup(silent.Close)
	config, err := clientcmd.LoadFromFile(s.Server.Kubeconfig)
	s.Must(err)
	config.Clusters["silent"] = &clientapi.Cluster{Server: silent.URL}
	config.Contexts["silent"] = &clientapi.Context{Cluster: "silent"}
	s.options.Kubeconfig, s.options.Timeout = filepath.Join(s.TempDir(), "config"), 45*time.Second
	s.Must(clientcmd.WriteToFile(*config, s.options.Kubeconfig))
	s.Commit(input("1", `regions: us: clusters: main: {server: "https://us.example.com", context: "silent"}`))

	report := s.look()
	if len(report.Unreadable) != 1 || report.Unreadable[0].Region != "us" ||
		report.Fleets[0].State != status.Current || report.Fleets[1].State != status.Unreachable {
		s.Errorf("got %+v", report)
	}
}

func noFallback(s *stage) {
	s.Commit(strings.Replace(input("1", ""), "SERVER", "https://kubernetes.default.svc", 1))
	s.options.Wait = time.Hour // no wait adds a context
	s.expect("ranked", status.Unreachable, "")

	s.options.Wait = 0
	s.Commit(strings.Replace(input("1", `regions: eu: clusters: main: context: "fleetgen-apiserver"`),
		"SERVER", "https://kubernetes.default.svc", 1))
	s.expect("ranked", status.Current, "")
}

const knownArgoCD = `project: argocd: context: "fleetgen-apiserver"` + "\n"

// application writes the status of the Application of eu/main.
func (s *stage) application(format string, args ...any) {
	s.Helper()
	s.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}`)
	s.Apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd},
		spec: {project: default, destination: {}}, status: %s}`, s.Application, fmt.Sprintf(format, args...))
}

func stuckSync(s *stage) {
	head := s.Commit(input("1", knownArgoCD))
	expect := func(state, command string, failed bool) {
		s.Helper()
		syncs := s.look().Syncs
		if len(syncs) != 1 || syncs[0].State != state || syncs[0].Command != command || syncs[0].Failed != failed {
			s.Errorf("got %+v, want %s", syncs, state)
		}
	}
	operation := func(phase, revision string, age time.Duration) {
		s.Helper()
		s.application(`{sync: {status: OutOfSync, revision: %q}, operationState: {operation: {}, phase: %s,
			startedAt: %q, syncResult: {revision: %[1]q}}}`, revision, phase, time.Now().Add(-age).Format(time.RFC3339))
	}
	expect("missing", "", false)
	operation("Running", head, time.Minute)
	expect("running", "", false)
	operation("Running", head, time.Hour)
	expect("stuck", "argocd app terminate-op "+s.Application, false)
	operation("Failed", "an-older-commit", time.Hour)
	expect("failed", "argocd app sync "+s.Application, false)
	operation("Failed", head, time.Minute)
	expect("failed", "argocd app sync "+s.Application, true)
	s.application(`{sync: {status: Synced}}`)
	if report := s.look(); report.Differs() {
		s.Errorf("a synced Application gave %+v", report.Syncs)
	}
}

func wait(s *stage) {
	s.Commit(input("2", ""))
	steps := []func(){
		func() { s.Deploy() },
		func() {
			s.Run("ranked", "Ready", "Ready")
			s.Patch(s.ServerPath(s.set, 0), `status: {state: Shutdown}`)
			s.Patch(s.ServerPath(s.set, 1), `status: {state: Shutdown}`)
		},
	}
	var seen []status.State
	s.options.Wait, s.options.Progress = time.Hour, func(r *status.Report) {
		steps[len(seen)]()
		seen = append(seen, r.Fleets[0].State)
	}
	s.expect("ranked", status.Current, "")
	if !slices.Equal(seen, []status.State{status.Behind, status.Rolling}) {
		s.Errorf("the wait went through %v", seen)
	}

	s.Commit(input("3", ""))
	s.options.Wait, s.options.Progress = time.Second, func(*status.Report) {}
	s.expect("ranked", status.Behind, "")
}

func paging(s *stage) {
	s.Run("ranked", append(slices.Repeat([]string{"Allocated"}, 260), "Ready")...)
	if w := s.expect("ranked", status.Current, ""); w.Allocated != 260 {
		s.Errorf("counted %d servers of more than one page", w.Allocated)
	}
}

// documentedRBAC runs status with the roles that the manual gives, on a project that needs every one of them.
func documentedRBAC(s *stage) {
	manual, err := os.ReadFile(gentest.InRepository(s.T, "docs/on-call.md"))
	s.Must(err)
	_, s.options.Kubeconfig, err = s.Server.ServiceAccount("ci", "fleetgen-status")
	s.Must(err)
	s.Commit(input("2", knownArgoCD+`services: {
		queue: image: "r.example.com/web:1"
		lobby: {image: "r.example.com/web:1", kind: "Rollout"}
	}`))
	s.Deploy()
	set := s.Run("ranked", "Unhealthy")
	s.Apply(`{apiVersion: v1, kind: Event, metadata: {name: crash}, type: Warning, reason: Unhealthy, message: exit 1,
		involvedObject: {kind: GameServer, name: %s-0, namespace: %s}}`, set, s.Namespace)
	s.application(`{sync: {status: Synced}}`)
	s.options.Soak = time.Second
	if unreadable := s.look().Unreadable; len(unreadable) != 2 || !strings.Contains(unreadable[0].Error, "forbidden") {
		s.Fatalf("an account with no role got %+v", unreadable)
	}

	for _, block := range regexp.MustCompile("(?s)```yaml\n(apiVersion: rbac.*?)```").FindAllSubmatch(manual, -1) {
		if regexp.MustCompile(`create|update|patch|delete|secrets|\*`).Match(block[1]) {
			s.Errorf("these roles are not read-only:\n%s", block[1])
		}
		for document := range strings.SplitSeq(string(block[1]), "---\n") {
			s.Apply("%s", strings.ReplaceAll(document, "arena-eu-west", s.Namespace))
		}
	}
	for start := time.Now(); len(s.look().Unreadable) > 0; time.Sleep(time.Second) { // roles take a moment to apply
		if time.Since(start) > time.Minute {
			s.Fatalf("the manual's roles are not enough: %+v", s.look().Unreadable)
		}
	}
	if w := s.expect("ranked", status.Rolling, ""); !strings.Contains(strings.Join(w.Details, ""), "exit 1") {
		s.Errorf("the manual's roles do not show events: %+v", w)
	}
}
