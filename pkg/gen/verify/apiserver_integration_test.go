//go:build integration

package verify

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

// offline has the real CRDs, and a download server of its own in case one is missed.
func offline(t *testing.T, backend Backend) Options {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	return Options{
		Backend: backend, Assets: os.Getenv("KUBEBUILDER_ASSETS"), CRDDirs: []string{os.Getenv("CRD_DIR")},
		Downloads: apiserver.Downloads{BaseURL: server.URL, CacheDir: t.TempDir()},
	}
}

// runOnServer tests the plan as the apiserver backend does, on a running server that has the CRDs.
// It takes its objects off again, so one server can serve many plans.
func runOnServer(ctx context.Context, server *apiserver.Server, plan deployment) Report {
	r := newRun(APIServer, Options{})
	if r.step(ctx, apiServerScope, "connect", func() error { return r.connect(server.Config) }) {
		r.applyAll(ctx, r.prepare(plan).all())
		r.step(ctx, apiServerScope, "remove the objects", func() error { return r.clear(ctx) })
	}
	return r.finish()
}

func without(target Target, kinds ...string) Target {
	target.Objects = slices.DeleteFunc(target.Objects, func(o *manifest.Object) bool {
		return slices.Contains(kinds, o.Kind)
	})
	return target
}

const ownCRD = `
apiVersion: example.com/v1
kind: Widget
metadata: {name: one, finalizers: [example.com/nobody-lifts-this]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

func TestRunOn(t *testing.T) {
	server := apiservertest.Start(t, "Fleet", "FleetAutoscaler", "GameServer", "Rollout", "ExternalSecret")
	at := func(level string, target Target) Target {
		target.NamespaceLabels = map[string]string{enforce: level}
		return target
	}
	const container = "containerPort: 7777"

	t.Run("targets that share names are not confused", func(t *testing.T) {
		// A Job's template and a node port would each clash, and the namespace's level differs.
		first, second := at("baseline", region(t, "eu", container, container+", portPolicy: None")),
			region(t, "us", "fleetgen:1.0.0", "fleetgen:2.0.0")
		first.Objects, second.Objects = append(first.Objects, parse(ownCRD)...), append(second.Objects, parse(ownCRD)...)
		inDefault := at("baseline", region(t, "ap", container, container+", portPolicy: None"))
		again := region(t, "sa")
		inDefault.Namespace, again.Namespace, again.NamespaceLabels = "default", "default", nil
		requirePass(t, runOnServer(t.Context(), server, plan(first, second, inDefault, again)))
	})
	t.Run("the chart owns the account", func(t *testing.T) {
		target := without(region(t, "eu"), "ServiceAccount", "RoleBinding")
		target.ChartOwnsSDKAccount = true
		requirePass(t, runOnServer(t.Context(), server, plan(target)))
	})
	t.Run("what belongs to the real cluster is not proved", func(t *testing.T) {
		target := region(t, "eu", "nodeSelector: {pool: games}",
			"priorityClassName: games\n          serviceAccountName: own")
		target.Platform.Versions = manifest.Versions{Agones: "1.49", Kubernetes: "1.30"}
		report := runOnServer(t.Context(), server, plan(target))
		requirePass(t, report)
		contains(t, strings.Join(report.NotProved, "\n"), "PriorityClass games", "service account own", "Kubernetes 1.30")
	})
	t.Run("one mistake in two regions is one finding", func(t *testing.T) {
		report := runOnServer(t.Context(), server, plan(region(t, "eu", container, "containerPrt: 1"), region(t, "ok"),
			region(t, "us", container, "containerPrt: 1")))
		if f := report.Findings; len(f) != 1 || !slices.Equal(f[0].Regions, []string{"eu", "us"}) {
			t.Errorf("got %+v", f)
		}
	})

	for name, c := range map[string]struct {
		target Target
		want   []string
	}{
		"an unknown field": {
			region(t, "eu", container, "containerPrt: 7777"),
			[]string{"refused region.yaml:11:", "spec.template.spec.ports[0].containerPrt"},
		},
		"one in a built-in kind": {
			region(t, "eu", "type: NodePort", "typ: NodePort"), []string{"Service/matchmaker", `unknown field "spec.typ"`},
		},
		"a value out of range": {
			region(t, "eu", container, "containerPort: 70000"), []string{"spec.template.spec.ports[0].containerPort", "65535"},
		},
		"a wrong type": {
			region(t, "eu", "replicas: 6", "replicas: six"), []string{"Rollout/matchmaker spec.replicas"},
		},
		"a number for a string": {region(t, "eu", `cpu: "4"`, "cpu: 4"), []string{"resources.requests.cpu"}},
		"a bare annotation": {
			region(t, "eu", `sync-wave: "2"`, "sync-wave: 2"), []string{"Fleet/ranked", "annotations"},
		},
		"only server-side apply": {
			region(t, "eu", "args: [hook, verify]", "env: [{name: A}, {name: A}]"),
			[]string{"Job/ranked-verify", "duplicate entries"},
		},
		"an unserved version": {
			region(t, "eu", "agones.dev/v1", "agones.dev/v2"), []string{`does not serve kind "Fleet" in "agones.dev/v2"`},
		},
		"a bad name": {region(t, "eu", "name: ranked\n", "name: Ranked_1\n"), []string{"metadata.name"}},
		"a mount with no volume": {region(t, "eu", "env:",
			"volumeMounts: [{name: maps, mountPath: /maps}]\n            env:"),
			[]string{"spec.template.spec.template.spec.containers[0].volumeMounts[0].name", `Not found: "maps"`}},
		"a volume that Agones adds": {
			region(t, "eu", "nodeSelector: {pool: games}", "volumes: [{name: empty, emptyDir: {}}]"),
			[]string{`Duplicate value: "empty"`},
		},
		"host ports under baseline": {at("baseline", region(t, "eu")), []string{"pod-security", "Fleet/ranked", "hostPort"}},
		"no SDK account": {
			without(region(t, "eu"), "ServiceAccount"), []string{"sdk-account", "no service account agones-sdk"},
		},
		"no SDK binding": {without(region(t, "eu"), "RoleBinding"), []string{"sdk-account", "not bound"}},
	} {
		t.Run(name, func(t *testing.T) {
			report := runOnServer(t.Context(), server, plan(c.target))
			step := firstFailure(t, report)
			if report.Fault() != Manifests || len(report.Findings) != 1 {
				t.Fatalf("fault %q, findings %+v, failure %s", report.Fault(), report.Findings, step.Failure.Error)
			}
			f := report.Findings[0]
			contains(t, fmt.Sprintln(f.Rule, f.Pos, f.Object, f.Path, f.Message), c.want...)
			contains(t, dumpText(step), "--- nodes", "--- pods", "--- events")
		})
	}

	t.Run("kubectl agrees", func(t *testing.T) {
		kubectl := func(input []byte, args ...string) error {
			cmd := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"),
				append(args, "--kubeconfig", server.Kubeconfig, "--cache-dir", t.TempDir(), "-n", "default", "-f", "-")...)
			cmd.Stdin = strings.NewReader(string(input))
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		}
		good := manifest.NewFile("", region(t, "eu").Objects...).Data
		for _, args := range [][]string{{"apply", "--validate=strict"}, {"apply", "--validate=strict"},
			{"apply", "--server-side"}, {"delete"}} {
			if err := kubectl(good, args...); err != nil {
				t.Errorf("%v: %v", args, err)
			}
		}
		bad := manifest.NewFile("", region(t, "eu", container, "containerPrt: 1").Objects[0]).Data
		contains(t, fmt.Sprint(kubectl(bad, "apply", "--validate=strict")),
			`unknown field "spec.template.spec.ports[0].containerPrt"`)
	})
}

func TestAPIServerTeardown(t *testing.T) {
	broken := func() deployment {
		return plan(without(region(t, "eu", "type: NodePort", "typ: NodePort"), "Fleet", "GameServer", "Rollout"))
	}
	start := func(t *testing.T) Options {
		options := offline(t, APIServer)
		t.Setenv("TMPDIR", t.TempDir())
		return options
	}

	t.Run("after a failure, and after its diagnostics", func(t *testing.T) {
		options, up := start(t), false
		options.Observer = onFailure(func(Step) { up = len(must(os.ReadDir(os.TempDir()))) > 0 })
		if report := runBackend(t.Context(), broken(), options); report.Fault() != Manifests || !up {
			t.Errorf("fault %q; the server was up at the failure: %t", report.Fault(), up)
		}
		requireNoTempFiles(t)
	})
	t.Run("after Ctrl-C, even with keep-on-failure", func(t *testing.T) {
		options := start(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		options.KeepOnFailure, options.Observer = true, atStart{"apply in wave order", cancel}
		report := runBackend(ctx, broken(), options)
		if cause := firstFailure(t, report).Failure.Cause; cause != "interrupted" || report.Kept != nil {
			t.Errorf("cause %s, kept %v", cause, report.Kept)
		}
		requireNoTempFiles(t)
	})
	t.Run("kept, until its own command removes it", func(t *testing.T) {
		options := start(t)
		options.KeepOnFailure = true
		kept := runBackend(t.Context(), broken(), options).Kept
		if kept == nil {
			t.Fatal("nothing was kept")
		}
		out, err := exec.Command(filepath.Join(options.Assets, "kubectl"), "--kubeconfig", kept.Kubeconfig, "--cache-dir",
			filepath.Dir(kept.Kubeconfig),
			"get", "serviceaccounts", "-n", "games").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "agones-sdk") {
			t.Errorf("%v: %s", err, out)
		}
		if out, err := exec.Command("sh", "-c", kept.Remove).CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", kept.Remove, err, out)
		}
		requireNoTempFiles(t)
	})
}

func TestPinnedDownloadsFillTheGaps(t *testing.T) {
	var asked atomic.Value
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.Path)
		http.ServeFile(w, r, filepath.Join(os.Getenv("CRD_DIR"), "argocd-appproject.yaml"))
	}))
	defer mirror.Close()
	if _, err := os.Stat(filepath.Join(os.Getenv("CRD_DIR"), "argocd-appproject.yaml")); err != nil {
		t.Skip("CRD_DIR has no argocd-appproject.yaml to serve")
	}
	options := offline(t, APIServer)
	options.CRDDirs, options.Downloads.BaseURL = nil, mirror.URL
	argo := parse("{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: eu, namespace: gitops}, " +
		"spec: {sourceRepos: [x]}}")
	report := runBackend(t.Context(), deployment{ArgoCD: argo}, options)
	requirePass(t, report)
	contains(t, stepNames(report)+fmt.Sprint(asked.Load()), "argocd: apply again",
		"/argoproj/argo-cd/v3.5.1/manifests/crds/appproject-crd.yaml")
}

// atStart is an observer that calls a function as the named step begins.
type atStart struct {
	name string
	call func()
}

func (atStart) Finished(Step) {}

func (a atStart) Started(step Step) {
	if step.Name == a.name {
		a.call()
	}
}
