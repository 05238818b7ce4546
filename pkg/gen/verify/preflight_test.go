package verify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
)

// bareFleet needs no CRD but the chart's, so nothing is looked for on the network.
func bareFleet(t *testing.T) Target {
	target := region(t, "eu")
	target.Objects = target.Objects[:2]
	return target
}

func TestPreflightStartsNothing(t *testing.T) {
	remove := func(programs ...string) func(fakeTools) {
		return func(f fakeTools) {
			for _, program := range programs {
				must(0, os.Remove(filepath.Join(f.dir, program)))
			}
		}
	}
	script := func(program, text string) func(fakeTools) { return func(f fakeTools) { f.write(program, text) } }
	onKind := func(o Overrides) Options { return Options{Backend: Kind, Overrides: o} }
	for name, c := range map[string]struct {
		spoil    func(fakeTools)
		versions manifest.Versions
		options  Options
		want     []string
	}{
		"every missing tool": {spoil: remove("docker", "kind", "helm"), options: Options{Backend: Kind},
			want: []string{"docker is not on PATH", "kind is not on PATH", "helm is not on PATH"}},
		"Docker answers, so kind is the default": {spoil: remove("kind"), want: []string{"kind is not on PATH"}},
		"Docker is down, so apiserver is": {
			spoil: script("docker", "exit 1"), want: []string{"no Docker engine answers", "KUBEBUILDER_ASSETS is not set"},
		},
		"an override asks for kind": {spoil: script("docker", "echo Cannot connect >&2; exit 1"),
			options: Options{Overrides: Overrides{StandIns: true}},
			want:    []string{"no Docker engine answers", "Cannot connect"}},
		"an override on apiserver": {
			options: Options{Backend: APIServer, Overrides: Overrides{StandIns: true}}, want: []string{"need --backend kind"},
		},
		"assets without etcd": {
			options: Options{Backend: APIServer, Assets: t.TempDir()}, want: []string{"has no program etcd"},
		},
		"an old kind": {
			spoil: script("kind", "echo kind v0.20.0 go1.20"), want: []string{"kind 0.20 is too old for Kubernetes 1.34"},
		},
		"an unsupported pair": {versions: manifest.Versions{Agones: "1.49", Kubernetes: "1.33"},
			want: []string{"eu/main: Agones 1.49 supports Kubernetes 1.30 to 1.32, not 1.33", "version-mismatch"}},
		"an unknown Agones": {versions: manifest.Versions{Agones: "1.10"}, want: []string{"Agones 1.10 is not among"}},
		"an absent chart": {
			options: Options{Overrides: Overrides{Chart: "charts/agones"}}, want: []string{"--chart is neither"},
		},
		"a malformed node image": {
			options: Options{Overrides: Overrides{NodeImage: "--help"}}, want: []string{"--node-image --help: not an image"},
		},
		"a loaded image that nothing runs": {
			options: onKind(Overrides{Load: []string{"game:dev"}}), want: []string{"--load game:dev: nothing would run"},
		},
		"an absent local image": {spoil: script("docker", `[ "$1" = info ]`),
			options: onKind(Overrides{Load: []string{"game:dev"}}),
			want:    []string{"--load game:dev: Docker has no such image"}},
		"an override of nothing": {
			options: onKind(Overrides{Env: []string{"rankd=A=b"}}), want: []string{"--env rankd matches nothing"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tools, target := newFakeTools(t, ""), bareFleet(t)
			target.Platform.Versions = c.versions
			if c.spoil != nil {
				c.spoil(tools)
			}
			report := runBackend(t.Context(), plan(target), c.options)
			step := firstFailure(t, report)
			contains(t, step.Failure.Summary+" "+step.Failure.Cause, c.want...)
			if len(report.Steps) != 1 || report.Fault() != Environment || strings.Contains(tools.calls(), "create") {
				t.Errorf("fault %q after\n%s%s", report.Fault(), stepNames(report), tools.calls())
			}
		})
	}
}

func TestAKindWithNoCRDStopsTheRun(t *testing.T) {
	newFakeTools(t, "")
	target := bareFleet(t)
	target.Objects = parse("{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: games}}")
	failure := firstFailure(t, runBackend(t.Context(), plan(target), Options{})).Failure
	contains(t, failure.Summary+failure.Remedy+string(failure.Fault), "no CRD for kind PodMonitor", "--crds",
		"environment")
}

func TestAClusterThatNeverComesUpIsDumpedAndRemoved(t *testing.T) {
	tools := newFakeTools(t, "")
	tools.write("kind",
		`case $1 in version) echo kind v0.32.0 ;; create) printf 'Creating\nERROR: kubeadm failed\nstack\n'; exit 1 ;; esac`)
	var callsAtFailure string
	report := runBackend(t.Context(), plan(bareFleet(t)),
		Options{Observer: onFailure(func(Step) { callsAtFailure = tools.calls() })})

	step := firstFailure(t, report)
	contains(t, step.Failure.Summary, "ERROR: kubeadm failed")
	contains(t, dumpText(step), "--- nodes\nnot collected", "--- events\nnot collected",
		"--- log of the node\nsystemd is up", "Creating\n")
	if report.Fault() != Environment || strings.Contains(callsAtFailure, "kind delete") ||
		!strings.Contains(tools.calls(), "kind delete") {
		t.Errorf("fault %q; calls at the failure:\n%s\nand in all:\n%s", report.Fault(), callsAtFailure, tools.calls())
	}
	requireNoTempFiles(t)
}

func TestAFailedTeardownSaysWhatToRun(t *testing.T) {
	newFakeTools(t, "").write("kind", `[ "$1" = version ] && echo kind v0.32.0`)
	report := runBackend(t.Context(), plan(bareFleet(t)), Options{})
	contains(t, report.Steps[len(report.Steps)-1].Failure.Remedy, "run kind delete cluster --name fleetgen-")
}

func TestWaves(t *testing.T) {
	objects := slices.Concat(region(t, "eu").Objects, parse(`
{kind: Job, metadata: {name: first, annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/sync-wave: "9"}}}
---
{kind: Job, metadata: {name: never, annotations: {argocd.argoproj.io/hook: Skip}}}
---
{kind: Job, metadata: {name: seed, annotations: {helm.sh/hook: "post-install,post-upgrade", helm.sh/hook-weight: "3"}}}
---
{kind: CustomResourceDefinition, metadata: {name: crd, annotations: {argocd.argoproj.io/sync-wave: "10"}}}`))
	var got string
	for _, wave := range waves(objects) {
		got += wave.String() + ":"
		for _, o := range wave.objects {
			got += " " + o.String()
		}
		got += "\n"
	}
	want := `namespaces and CRDs: CustomResourceDefinition/crd
PreSync wave 9: Job/first
wave -1: ServiceAccount/agones-sdk ExternalSecret/join-keys RoleBinding/agones-sdk-access
wave 0: Service/matchmaker Rollout/matchmaker
wave 2: Fleet/ranked FleetAutoscaler/ranked
PostSync wave 0: Job/ranked-verify
PostSync wave 3: Job/seed
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
