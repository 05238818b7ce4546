package verify

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const enforce = "pod-security.kubernetes.io/enforce"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) (objects []*manifest.Object) {
	for _, node := range must(tree.ParseYAML("region.yaml", []byte(text))) {
		objects = append(objects, manifest.FromNode(node))
	}
	return objects
}

// region is testdata/region.yaml with edits, given as pairs of old and new text.
func region(t *testing.T, name string, edits ...string) Target {
	t.Helper()
	text := string(must(os.ReadFile("testdata/region.yaml")))
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			t.Fatalf("the fixture lacks %q", edits[i])
		}
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return Target{
		Target:          manifest.Target{Region: name, Cluster: "main", Namespace: "games", Objects: parse(text)},
		NamespaceLabels: map[string]string{enforce: "privileged"},
		Soaks:           map[string]time.Duration{"ranked": 0},
	}
}

// plan gives the targets the default versions, as loading a project does.
func plan(targets ...Target) deployment {
	for i := range targets {
		versions := &targets[i].Platform.Versions
		versions.Agones = cmp.Or(versions.Agones, manifest.DefaultAgonesVersion)
		versions.Kubernetes = cmp.Or(versions.Kubernetes, manifest.DefaultKubernetesVersion)
	}
	return deployment{Targets: targets}
}

// firstFailure returns the first failed step, and requires that there is one.
func firstFailure(t *testing.T, report Report) Step {
	t.Helper()
	for _, step := range report.Steps {
		if step.Failure != nil {
			return step
		}
	}
	t.Fatalf("nothing failed: %s", stepNames(report))
	return Step{}
}

func requirePass(t *testing.T, report Report) {
	t.Helper()
	if report.Fault() != "" {
		step := firstFailure(t, report)
		t.Fatalf("%s: %s failed: %s: %+v", step.Scope, step.Name, step.Failure.Error, step.Failure.Diagnosis)
	}
}

func stepNames(report Report) string {
	var b strings.Builder
	for _, step := range report.Steps {
		fmt.Fprintf(&b, "%s: %s\n", step.Scope, step.Name)
	}
	return b.String()
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// fakeTools is a PATH with nothing on it but a docker, a kind and a helm that log their calls.
type fakeTools struct{ dir string }

// newFakeTools has `kind create` hand out a kubeconfig for the server at url.
func newFakeTools(t *testing.T, url string) fakeTools {
	t.Helper()
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("the fake programs are shell scripts")
	}
	tools := fakeTools{t.TempDir()}
	t.Setenv("PATH", tools.dir)
	t.Setenv("TMPDIR", t.TempDir())
	tools.write("docker", `[ "$1" = logs ] && echo "systemd is up"; exit 0`)
	tools.write("helm",
		`[ "$1" = version ] && echo v4.2.0+gabc
[ "$1" = install ] && echo "server=$HELM_KUBEAPISERVER config=$KUBECONFIG"; exit 0`)
	tools.write("kind", `case $1 in
version) echo "kind v0.32.0 go1.26.0 linux/amd64" ;;
create) echo '{"current-context":"k","contexts":[{"name":"k","context":{"cluster":"k"}}],
	"clusters":[{"name":"k","cluster":{"server":"`+url+`"}}]}' > "$8" ;;
esac`)
	return tools
}

func (f fakeTools) write(program, script string) {
	text := fmt.Sprintf("#!/bin/sh\necho \"%s $*\" >> '%s/calls'\n%s\n", program, f.dir, script)
	must(0, os.WriteFile(filepath.Join(f.dir, program), []byte(text), 0o700)) //nolint:gosec // it is a program
}

func (f fakeTools) calls() string {
	data, _ := os.ReadFile(filepath.Join(f.dir, "calls"))
	return string(data)
}

// onFailure is an observer that calls a function as each failure is reported.
type onFailure func(Step)

func (onFailure) Started(Step) {}

func (f onFailure) Finished(step Step) {
	if step.Failure != nil {
		f(step)
	}
}

func dumpText(step Step) string {
	var b strings.Builder
	for _, section := range step.Failure.Dump {
		fmt.Fprintf(&b, "--- %s\n%s\n", section.Title, section.Text)
	}
	return b.String()
}

func requireNoTempFiles(t *testing.T) {
	t.Helper()
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
