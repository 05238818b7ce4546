package gen_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/tree"
)

// applicationsOf renders the ApplicationSet's template as Argo CD does.
func applicationsOf(t *testing.T, p *gen.Project) map[string]*tree.Node {
	t.Helper()
	apps := map[string]*tree.Node{}
	for _, o := range gentest.Build(t, p).Argo {
		if set, ok := o.Typed.(*argocd.ApplicationSet); ok {
			expanded, err := appset.Expand(set)
			if err != nil {
				t.Fatal(err)
			}
			for _, app := range expanded {
				apps[app.Name] = tree.Encode(&app)
			}
		}
	}
	return apps
}

func TestReplicasAreIgnoredOnlyWhereAnAutoscalerOwnsThem(t *testing.T) {
	const owned = `[{"group":"agones.dev","kind":"GameServer","jsonPointers":["/status","/spec/ports"]},` +
		`{"group":"agones.dev","kind":"Fleet","jsonPointers":["/status"]}`
	apps := applicationsOf(t, gentest.ExampleWith(t, "z.cue",
		`regions: "eu-west": {fleets: ranked: replicas: 10, services: matchmaker: replicas: 2}`))
	got := slices.Sorted(maps.Keys(apps))
	if strings.Join(got, " ") != "arena-eu-west-main arena-staging-main arena-us-east-blue arena-us-east-green" {
		t.Fatalf("Applications: %v", got)
	}
	for name, app := range apps {
		rules, syncOptions := owned+"]", `["CreateNamespace=true"]`
		if name == "arena-eu-west-main" {
			rules = owned + `,{"group":"argoproj.io","kind":"Rollout","name":"matchmaker","jsonPointers":["/spec/replicas"]},` +
				`{"group":"agones.dev","kind":"Fleet","name":"ranked","jsonPointers":["/spec/replicas"]}]`
			syncOptions = `["CreateNamespace=true","RespectIgnoreDifferences=true"]`
		}
		if got := string(app.Get("spec", "ignoreDifferences").JSON()); got != rules {
			t.Errorf("%s ignores %s", name, got)
		}
		if got := string(app.Get("spec", "syncPolicy", "syncOptions").JSON()); got != syncOptions {
			t.Errorf("%s has options %s", name, got)
		}
		if app.Get("metadata", "finalizers") != nil {
			t.Errorf("%s has a finalizer", name)
		}
	}
}

func TestUsersTextSurvivesTheApplicationSetsTemplate(t *testing.T) {
	p := gentest.ExampleWith(t, "z.cue", `
project: git: path: "games/{{x}} no"
regions: no: {
	clusters: "012": server: "https://no"
	timeZone: "UTC"
	podSecurity: "unmanaged"
	argocd: {prune: false, ignoreDifferences: [
		{kind: "ConfigMap", name: "1e3", jqPathExpressions: [".data[\"{{ .x }}: 'a' <b>\\n\"]"]},
	]}
}`)
	p = p.With(gentest.Replaced(t, p, "regions/project.cue", `"main"`, `"{{.path}}"`))
	app := applicationsOf(t, p)["arena-no-012"]
	for path, want := range map[string]string{
		"spec.source.path":                             "games/{{x}} no/out/clusters/no/012",
		"spec.source.targetRevision":                   "{{.path}}",
		"metadata.labels.fleetgen/cluster":             "012",
		"spec.ignoreDifferences.2.name":                "1e3",
		"spec.ignoreDifferences.2.jqPathExpressions.0": `.data["{{ .x }}: 'a' <b>\n"]`,
		"spec.syncPolicy.automated.prune":              "",
		"spec.syncPolicy.automated.selfHeal":           "true",
	} {
		if got := app.Str(tree.ParsePath(path)...); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if app.Get("spec", "syncPolicy", "managedNamespaceMetadata") != nil {
		t.Error("an unmanaged namespace is labelled")
	}
}

func TestLayersLabelAndAnnotateApplications(t *testing.T) {
	apps := applicationsOf(t, gentest.ExampleWith(t, "z.cue", `
regions: "us-east": {
	argocd: {labels: team: "012", annotations: "example.com/note": "{{ .name }}: <no>\n#1"}
	clusters: green: argocd: labels: team: null
}`))
	for name, want := range map[string][2]string{
		"arena-us-east-blue":  {"012", "{{ .name }}: <no>\n#1"},
		"arena-us-east-green": {"", "{{ .name }}: <no>\n#1"},
		"arena-staging-main":  {},
	} {
		m := apps[name].Get("metadata")
		got := [2]string{m.Str("labels", "team"), m.Str("annotations", "example.com/note")}
		if got != want || !m.Has("labels", "fleetgen/region") {
			t.Errorf("%s has %s", name, m.JSON())
		}
	}
}

func TestPodSecurityIsTheLowestThatPodsNeed(t *testing.T) {
	const noHostPorts = `fleets: [string]: ports: [string]: portPolicy: "None"` + "\n"
	for input, want := range map[string]string{
		"":          "privileged",
		noHostPorts: "baseline",
		noHostPorts + `services: queue: securityContext: capabilities: add: ["NET_ADMIN"]`: "privileged",
	} {
		wantValues(t, input, expect{
			"argocd ApplicationSet/arena spec.generators.0.list.elements.0.podSecurity": `"` + want + `"`,
		})
	}
}
