package overlay

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

func folder(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

const head = "apiVersion: agones.dev/v1\nkind: Fleet\nmetadata:\n  name: ranked\nspec:\n"

func TestBuildPointsAtTheFileThatSetAValue(t *testing.T) {
	objects, err := Build(folder(map[string]string{
		"base/kustomization.yml": "resources: [fleet.yaml]",
		"base/fleet.yaml":        head + "  scheduling: Packed\n  replicas: 1\n",
		"eu/kustomization.yaml":  "namespace: eu\nnamePrefix: eu-\nresources: [../base]\npatches: [{path: more.yaml}]",
		"eu/more.yaml":           head + "  replicas: 5\n",
	}), "eu")
	if err != nil || len(objects) != 1 || objects[0].Name != "eu-ranked" || objects[0].Namespace != "eu" {
		t.Fatalf("got %v, %v", objects, err)
	}
	for field, want := range map[string]string{
		"spec.replicas": "eu/more.yaml:6:3", "spec.scheduling": "base/fleet.yaml:6:3", "metadata.name": "base/fleet.yaml:4:3",
	} {
		if pos, _ := objects[0].Locate(tree.ParsePath(field)); pos.String() != want {
			t.Errorf("%s is at %s, want %s", field, pos, want)
		}
	}
}

func TestBuildExplainsFailures(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources:\n- gone.yaml":                             `kustomization.yaml:2:3: "gone.yaml" does not exist`,
		"resources: [twice.yaml]":                             `twice.yaml:7:3: the key "a" is written twice`,
		"resources: [broken.yaml]":                            "broken.yaml:",
		"patches: [{target: {kind: Fleet}, path: flow.yaml}]": "flow.yaml:1:1: Kustomize reads a patch that starts with [",
		"helmCharts: [{name: x}]":                             "enable-helm",
	} {
		_, err := Build(folder(map[string]string{
			"kustomization.yaml": kustomization, "twice.yaml": head + "  a: 1\n  a: 2\n", "broken.yaml": "a: [",
			"flow.yaml": "[{op: remove, path: /spec}]",
		}), ".")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", kustomization, err, want)
		}
	}
}

// This test builds nothing, so a reference that is wrongly allowed cannot reach the network.
func TestRemoteReferencesAreRefused(t *testing.T) {
	for text, refused := range map[string]bool{
		"resources: [https://example.invalid/a.yaml]":                          true,
		"Bases: [github.com/org/repo//base?ref=v1]":                            true,
		"components: ['git@example.invalid:org/repo']":                         true,
		"patches: [{path: 'HTTP://example.invalid/p'}]":                        true,
		"configMapGenerator: [{files: ['k=https://example.invalid/f']}]":       true,
		`transformers: ["apiVersion: builtin\npath: http://example.invalid"]`:  true,
		"configMapGenerator: [{literals: ['u=https://example.invalid']}]":      false,
		`patchesStrategicMerge: ["apiVersion: v1\nkind: Service"]`:             false,
		"{resources: [../base, a.yaml], commonAnnotations: {u: 'https://a/'}}": false,
	} {
		f := newFiles(folder(map[string]string{"kustomization.yaml": text}), ".", Options{})
		if _, err := f.ReadFile("/kustomization.yaml"); (err != nil) != refused {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAliasesAreLimitedWhereverKustomizeReadsYAML(t *testing.T) {
	// This passes the limit, and is still small enough to do no harm should the limit not hold.
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 5 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	long := "a: &a " + strings.Repeat("x", 10_000) + "\nb: [" + strings.Repeat("*a, ", 2000) + "]\n"
	inline := strconv.Quote(head + aliases)
	for kustomization, refused := range map[string]bool{
		"resources: [many.yaml]":                                                        true,
		"resources: [many.txt]":                                                         true,
		"resources: [long.yaml]":                                                        true,
		"{resources: [fleet.yaml], patches: [{path: many.yaml}]}":                       true,
		"{resources: [fleet.yaml], patches: [{patch: " + inline + "}]}":                 true,
		"{resources: [fleet.yaml], patchesStrategicMerge: [" + inline + "]}":            true,
		"{resources: [many.yaml], configMapGenerator: [{name: c, files: [many.yaml]}]}": true,
		"configMapGenerator: [{name: c, files: [many.yaml]}]":                           false,
	} {
		_, err := Build(folder(map[string]string{
			"kustomization.yaml": kustomization, "fleet.yaml": head,
			"many.yaml": head + aliases, "many.txt": head + aliases, "long.yaml": head + long,
		}), ".")
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "aliases expand") {
			t.Errorf("%.70s: got %v", kustomization, err)
		}
	}
}

func TestBuildAppliesAnApplicationsEdits(t *testing.T) {
	objects, _, err := BuildWith(folder(map[string]string{
		"kustomization.yaml": "{resources: [fleet.yaml], namePrefix: old-, images: [{name: game, newTag: '1'}]}",
		"fleet.yaml":         head + "  containers: [{image: game}]\n",
	}), ".", Options{Edits: &argocd.ApplicationSourceKustomize{
		NamePrefix: "eu-", Namespace: "eu", Images: []string{"game=registry.example.com:5000/game:2"},
		Patches: []argocd.KustomizePatch{{
			Target: &argocd.KustomizeSelector{Kind: "Fleet"}, Patch: "- {op: add, path: /spec/replicas, value: 3}",
		}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	const want = `"metadata":{"name":"eu-ranked","namespace":"eu"},` +
		`"spec":{"containers":[{"image":"registry.example.com:5000/game:2"}],"replicas":3}`
	if got := string(objects[0].Node.JSON()); !strings.Contains(got, want) || objects[0].FormerName != "ranked" {
		t.Errorf("got %s, once named %q", got, objects[0].FormerName)
	}
}

func TestBuildPointsAtThePatchThatSetAValue(t *testing.T) {
	const replace = "- {op: replace, path: /spec/replicas, value: 5}"
	for settings, want := range map[string]string{
		"patches: [{target: {kind: Fleet}, path: json.yaml}]":                         "json.yaml:1:39",
		"patchesJson6902: [{target: {kind: Fleet, name: ranked}, path: json.yaml}]":   "json.yaml:1:39",
		"patches: [{target: {name: 'ra.*'}, path: merge.yaml}]":                       "merge.yaml:6:3",
		"patches:\n- target: {kind: Fleet}\n  patch: |-\n    # More.\n    " + replace: "kustomization.yaml:6:43",
		"patches:\n- patch: '{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: ranked}, " +
			"spec: {replicas: 5}}'": "kustomization.yaml:3:3",
		"patches: [{target: {name: other}, patch: '- {op: add, path: /spec/replicas, value: 1}'}]": "fleet.yaml:6:3",
	} {
		objects, err := Build(folder(map[string]string{
			"kustomization.yaml": "resources: [fleet.yaml]\n" + settings, "fleet.yaml": head + "  replicas: 1\n",
			"json.yaml": replace, "merge.yaml": strings.Replace(head, "ranked", "any", 1) + "  replicas: 5\n",
		}), ".")
		if err != nil {
			t.Fatalf("%s: %v", settings, err)
		}
		if pos, _ := objects[0].Locate(tree.Path{"spec", "replicas"}); pos.String() != want {
			t.Errorf("%s: got %s, want %s", settings, pos, want)
		}
	}
}

func TestAPartThatCannotBeBuiltHidesNothingElse(t *testing.T) {
	const ofTheChart = "{apiVersion: v1, kind: Service, metadata: {name: cache}}"
	for settings, cause := range map[string]string{
		"helmCharts: [{name: cache}]":                   causeHelm,
		"generators: [plugin.yaml]":                     causePlugin,
		"components: [ignored]":                         causeIgnored,
		"secretGenerator: [{name: s, envs: [ignored]}]": causeIgnored,
		"helmCharts: [{name: cache}]\npatchesStrategicMerge: ['" + ofTheChart + "']":        causeHelm,
		"helmCharts: [{name: cache}]\nconfigMapGenerator: [{name: cache, behavior: merge}]": causeHelm,
	} {
		objects, omitted, err := BuildWith(folder(map[string]string{
			"kustomization.yaml": "resources: [fleet.yaml]\npatches: [{path: more.yaml}]\n" + settings,
			"fleet.yaml":         head + "  replicas: 1\n", "more.yaml": head + "  replicas: 5\n",
			"plugin.yaml": "{apiVersion: example.com/v1, kind: Decrypt, metadata: {name: a}}",
		}), ".", Options{Partly: true, Ignored: func(name string) bool { return name == "ignored" }})
		if err != nil || len(objects) != 1 || objects[0].Node.Str("spec", "replicas") != "5" ||
			len(omitted) != 1 || omitted[0].Cause != cause || omitted[0].Pos.Line != 3 {
			t.Errorf("%s: got %v, %v, %v", settings, objects, omitted, err)
		}
	}
}

// This test builds nothing, so a reference that is wrongly kept cannot reach the network.
func TestRemoteResourcesAreLeftOut(t *testing.T) {
	f := newFiles(folder(map[string]string{"kustomization.yaml": "resources: [https://example.invalid/a, b.yaml]"}),
		".", Options{Partly: true})
	served, err := f.ReadFile("/kustomization.yaml")
	if err != nil || !strings.Contains(string(served), `"resources":["b.yaml"]`) || len(f.omitted) != 1 {
		t.Errorf("got %s, %v, %v", served, f.omitted, err)
	}
}

func TestAnApplicationCannotAddWhatTheKustomizationHas(t *testing.T) {
	team := map[string]string{"team": "red"}
	for _, c := range []struct {
		settings string
		edits    argocd.ApplicationSourceKustomize
		refused  bool
	}{
		{"commonLabels: {team: blue}", argocd.ApplicationSourceKustomize{CommonLabels: team}, true},
		{"commonLabels: {team: blue}", argocd.ApplicationSourceKustomize{CommonLabels: team, ForceCommonLabels: true}, false},
		{"commonAnnotations: {team: blue}", argocd.ApplicationSourceKustomize{CommonAnnotations: team}, true},
		{"labels: [{pairs: {team: blue}}]", argocd.ApplicationSourceKustomize{CommonLabels: team}, false},
	} {
		objects, _, err := BuildWith(folder(map[string]string{
			"kustomization.yaml": "resources: [fleet.yaml]\n" + c.settings, "fleet.yaml": head + "  replicas: 1\n",
		}), ".", Options{Edits: &c.edits})
		if c.refused != (err != nil) || !c.refused && objects[0].Node.Str("metadata", "labels", "team") != "red" {
			t.Errorf("%s with %+v: got %v", c.settings, c.edits, err)
		}
	}
}
