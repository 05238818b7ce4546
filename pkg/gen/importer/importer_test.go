package importer

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
)

const importFixtures = "../../../testdata/import"

func importFixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(importFixtures, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func importOptions(dir, region, source string) Options {
	options := Options{Dir: dir, Paths: []string{"-"}, Stdin: strings.NewReader(source), Name: "arena"}
	options.Cluster, options.Limits = "main", gen.DefaultLimits()
	options.Region, options.Server, options.Namespace = region, "https://"+region+".example.com", "games"
	return options
}

// mustImport imports, and returns the report and what the project then generates for the region.
func mustImport(t *testing.T, options Options) (*Result, []*manifest.Object) {
	t.Helper()
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if result.Findings.HasErrors() {
		t.Fatalf("import refused: %#v", result.Findings)
	}
	targets := buildImported(t, options.Dir).Targets
	i := slices.IndexFunc(targets, func(target manifest.Target) bool { return target.Region == options.Region })
	return result, targets[i].Objects
}

func buildImported(t *testing.T, dir string) *gen.Output {
	t.Helper()
	return gentest.Build(t, gentest.Open(t, dir))
}

func importedFile(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "regions", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wantSameTemplates compares by another route than import's own proof: Kubernetes's decoder and its equality.
func wantSameTemplates(t *testing.T, source string, generated []*manifest.Object) {
	t.Helper()
	docs, err := tree.ParseYAML("", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	if items := docs[0].Get("items"); items != nil {
		docs = items.Kids
	}
	for _, doc := range docs {
		want := manifest.FromNode(doc)
		i := slices.IndexFunc(generated, func(o *manifest.Object) bool { return o.String() == want.String() })
		if i < 0 {
			t.Errorf("%s is not generated", want)
			continue
		}
		got, same := generated[i], true
		switch want.Kind {
		case "Fleet":
			a, b := decodeAs[agones.Fleet](t, want).Spec, decodeAs[agones.Fleet](t, got).Spec
			same = equality.Semantic.DeepEqual(a.Template, b.Template) && equality.Semantic.DeepEqual(a.Replicas, b.Replicas)
		case "FleetAutoscaler":
			a, b := decodeAs[agones.FleetAutoscaler](t, want), decodeAs[agones.FleetAutoscaler](t, got)
			same = equality.Semantic.DeepEqual(a.Spec, b.Spec)
		case "Deployment":
			a, b := decodeAs[appsv1.Deployment](t, want), decodeAs[appsv1.Deployment](t, got)
			same = equality.Semantic.DeepEqual(a.Spec, b.Spec)
		}
		if !same {
			t.Errorf("%s changed from\n%s\nto\n%s", want, want.Node.YAML(), got.Node.YAML())
		}
	}
}

func decodeAs[T any](t *testing.T, o *manifest.Object) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict(o.Node.YAML(), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestImportKeepsWhatRuns(t *testing.T) {
	// Besides fleetgen's annotations and the spelt-out strategy, only these may change.
	for name, allowed := range map[string][]string{
		"odd-fleets.yaml": nil, "autoscalers.yaml": nil,
		"services.yaml": {"HorizontalPodAutoscaler/arena-hpa apiVersion", "ExternalSecret/keys spec.secretStoreRef.kind"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, source := t.TempDir(), importFixture(t, name)
			for _, region := range []string{"eu", "us"} {
				options := importOptions(dir, region, source)
				options.Platform.FeatureGates = map[string]bool{"WasmAutoscaler": true}
				result, generated := mustImport(t, options)
				wantSameTemplates(t, source, generated)
				var changes []string
				for _, d := range result.Differences {
					strategy := strings.HasPrefix(d.Object, "Fleet/") && strings.HasPrefix(d.Path, "spec.strategy")
					own := strings.HasPrefix(d.Path, "metadata.annotations.argocd.argoproj.io/") ||
						strings.HasPrefix(d.Path, "metadata.annotations.fleetgen/")
					if !strategy && !own {
						changes = append(changes, d.Object+" "+d.Path)
					}
				}
				if !slices.Equal(changes, allowed) {
					t.Errorf("differences %q, want %q", changes, allowed)
				}
			}
			second := importedFile(t, dir, "us.cue")
			if strings.Contains(second, "fleets:") || strings.Contains(second, "services:") ||
				strings.Contains(second, "objects:") {
				t.Errorf("the same source again has overrides:\n%s", second)
			}
		})
	}
}

func TestImportSharesTheBenchmarkWorkloads(t *testing.T) {
	for _, tool := range []string{"helm", "kustomize"} {
		dir, before := t.TempDir(), map[string]string{}
		for _, region := range []string{"r0000", "r0001", "r0002"} {
			source := importFixture(t, tool+"/"+region+".yaml")
			_, generated := mustImport(t, importOptions(dir, region, source))
			wantSameTemplates(t, source, generated)
			for _, file := range buildImported(t, dir).Files {
				old, existed := before[file.Path]
				if existed && old != string(file.Data) && !strings.HasPrefix(file.Path, "argocd") {
					t.Errorf("%s: importing %s changed %s", tool, region, file.Path)
				}
				before[file.Path] = string(file.Data)
			}
			for _, shared := range []string{"image", "ports", "env", "resources", "bufferSize", "strategy"} {
				if own := importedFile(t, dir, region+".cue"); strings.Contains(own, shared+":") {
					t.Errorf("%s: the region repeats %s:\n%s", tool, shared, own)
				}
			}
		}
	}
}

// syncedObjects is what a cluster keeps, by name: everything but trials, hooks and their accounts. It leaves out
// the annotations that follow from those, since an import turns them off.
func syncedObjects(objects []*manifest.Object) map[string]*tree.Node {
	kept := map[string]*tree.Node{}
	for _, o := range objects {
		if o.Role.InRelease() || o.Annotation("argocd.argoproj.io/hook") != "" || strings.HasPrefix(o.Name, "fleetgen-") {
			continue
		}
		kept[o.String()] = o.Node.Clone()
		annotations := kept[o.String()].Get("metadata", "annotations")
		annotations.Kids = slices.DeleteFunc(annotations.Kids, func(n *tree.Node) bool {
			aheadOfTrials := n.Key == "argocd.argoproj.io/sync-wave" && o.Kind == "FleetAutoscaler"
			return aheadOfTrials || n.Key == manifest.HoldSyncAnnotation || n.Key == manifest.StartSecondsAnnotation
		})
		if o.Role == manifest.RoleCanary {
			manifest.FromNode(kept[o.String()]).SetRole(manifest.RoleFleet, o.Name) // it becomes a fleet of its own
		}
	}
	return kept
}

// Each cluster of a random project goes into one new project, where it overrides the
// clusters before it, and back into its own, where it overrides what a person might write.
func TestGenerateImportGenerateGivesTheSameWorkloads(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			fresh, original := t.TempDir(), projecttest.Write(t, projecttest.Random(seed))
			// A cluster of another project has the same names and other contents.
			another := buildImported(t, projecttest.Write(t, projecttest.Random(seed+1000))).Targets[:1]
			targets := slices.Concat(buildImported(t, original).Targets, another)
			for i, target := range targets {
				source := string(manifest.NewFile("", target.Objects...).Data)
				for _, dir := range []string{fresh, original} {
					options := importOptions(dir, fmt.Sprint("imported-", i), source)
					options.Namespace = ""
					result, generated := mustImport(t, options)
					want, got := syncedObjects(target.Objects), syncedObjects(generated)
					if len(got) != len(generated) {
						t.Error("the import turned a hook on")
					}
					if !maps.EqualFunc(want, got, tree.Equal) {
						t.Fatalf("cluster %d differs: %+v\n%s", i, result.Differences, importedFile(t, dir, options.Region+".cue"))
					}
				}
			}
		})
	}
}

func TestImportOfAProjectsOwnOutputOverridesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../testdata/example")); err != nil {
		t.Fatal(err)
	}
	targets := buildImported(t, dir).Targets
	euWest := targets[slices.IndexFunc(targets, func(target manifest.Target) bool { return target.Region == "eu-west" })]
	mustImport(t, importOptions(dir, "copy", string(manifest.NewFile("", euWest.Objects...).Data)))
	_, overrides, _ := strings.Cut(importedFile(t, dir, "copy.cue"), `"unmanaged"`)
	want := `fleets: ranked: autoscaler: { buffer: maxReplicas: 36 schedules: weekend: timeZone: "Europe/Dublin" } }`
	if got := strings.Join(strings.Fields(overrides), " "); got != want {
		t.Errorf("overrides: %s\nwant: %s", got, want)
	}
}

func TestImportKeepsAnOrderThatMergingWouldChange(t *testing.T) {
	source := func(a, b string) string {
		return strings.NewReplacer("ONE", a, "TWO", b).Replace(`
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: game}
spec:
  template:
    spec:
      container: server
      ports: [{name: ONE, containerPort: 7000}, {name: TWO, containerPort: 7001}]
      template:
        spec:
          initContainers: [{name: init-ONE, image: "i:1"}, {name: init-TWO, image: "i:1"}]
          containers:
          - {name: server, image: "s:1", env: &env [{name: ONE}, {name: TWO}],
             ports: [{name: ONE, containerPort: 1}, {name: TWO, containerPort: 2}]}
          - {name: ONE, image: "s:1", env: *env}
          - {name: TWO, image: "s:1", env: *env}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: game}
spec:
  fleetName: game
  policy:
    type: Chain
    chain:
    - id: ONE
      type: Schedule
      schedule: &s
        between: {start: "2020-01-01T00:00:00Z", end: "2200-01-01T00:00:00Z"}
        activePeriod: {timezone: UTC, startCron: "0 0 * * *", duration: 1h}
        policy: &p {type: Buffer, buffer: {bufferSize: 2, maxReplicas: 8}}
    - {id: TWO, type: Schedule, schedule: *s}
    - {<<: *p, id: fallback}
`)
	}
	dir := t.TempDir()
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}, {"c", "a"}, {"b", "c"}} {
		_, generated := mustImport(t, importOptions(dir, names[0]+names[1], source(names[0], names[1])))
		wantSameTemplates(t, source(names[0], names[1]), generated)
	}
}

func TestImportKeepsAScheduleBelowACeilingThatComesThroughExtends(t *testing.T) {
	const fleet = `
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: NAME}
spec:
  template:
    spec:
      ports: [{name: game, containerPort: 7000}]
      template: {spec: {containers: [{name: server, image: "s:1", args: [a, b, c, d, e, f, g, h, i, j]}]}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: NAME}
spec:
  fleetName: NAME
  policy:`
	const plain = ` {type: Buffer, buffer: {bufferSize: 2, maxReplicas: CEILING}}`
	const scheduled = `
    type: Chain
    chain:
    - id: weekend
      type: Schedule
      schedule:
        between: {start: "2020-01-01T00:00:00Z", end: "2200-01-01T00:00:00Z"}
        activePeriod: {timezone: UTC, startCron: "0 17 * * 5", duration: 55h}
        policy: {type: Buffer, buffer: {bufferSize: 4, maxReplicas: 60}}
    - {id: fallback, type: Buffer, buffer: {bufferSize: 2, maxReplicas: CEILING}}`
	dir := t.TempDir()
	for _, ceiling := range []string{"40", "1000"} {
		source := strings.NewReplacer("NAME", "casual", "CEILING", ceiling).Replace(fleet+plain) + "\n---" +
			strings.NewReplacer("NAME", "duel", "CEILING", ceiling).Replace(fleet+scheduled)
		_, generated := mustImport(t, importOptions(dir, "up-to-"+ceiling, source))
		wantSameTemplates(t, source, generated)
	}
	if shared := importedFile(t, dir, "fleets.cue"); !strings.Contains(shared, "extends:") {
		t.Errorf("neither fleet extends the other:\n%s", shared)
	}
}

func FuzzImport(f *testing.F) {
	for _, name := range []string{"odd-fleets.yaml", "services.yaml", "dump.yaml", "helm/r0000.yaml"} {
		f.Add(importFixture(f, name))
	}
	for _, seed := range []string{
		"", "5", "[a]", "kind: Fleet", "{kind: Secret, data: 1}", "{apiVersion: a.b/v1, kind: X, metadata: []}",
		"{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: 1}",
		"{apiVersion: a.b/v1, kind: X, metadata: {name: x}, a: [null, 1e30, \"\\0\"]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		dir := filepath.Join(t.TempDir(), "project")
		result, err := Run(t.Context(), importOptions(dir, "eu", source))
		if err == nil && !result.Findings.HasErrors() {
			buildImported(t, dir)
			return
		}
		if _, statErr := os.Stat(dir); statErr == nil {
			t.Errorf("a refused import wrote files: %v", cmp.Or(err, fmt.Errorf("%+v", result)))
		}
	})
}

func TestImportSaysWhenASecondContainerOutlivesTheGame(t *testing.T) {
	const fleet = `{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: duel}, spec: {replicas: 3,
		template: {spec: {container: game, template: {spec: {containers: [{name: game, image: "game:1"}%s}}}}}}`
	for second, warns := range map[string]bool{
		`, {name: logs, image: "logs:1"}]`:                                          true,
		`], initContainers: [{name: logs, image: "logs:1", restartPolicy: Always}]`: false,
	} {
		result, _ := mustImport(t, importOptions(t.TempDir(), "eu", fmt.Sprintf(fleet, second)))
		if strings.Contains(fmt.Sprint(result.Findings), "[dead-game]") != warns {
			t.Errorf("%s: got %v", second, result.Findings)
		}
	}
}

func TestHelmHooksKeepTheirOrder(t *testing.T) {
	source := ""
	for name, weight := range map[string]string{"migrate": "-5", "seed": "2"} {
		source += `---
{apiVersion: batch/v1, kind: Job,
  metadata: {name: ` + name + `, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "` + weight + `"}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1"}]}}}}
`
	}
	_, objects := mustImport(t, importOptions(t.TempDir(), "eu", source))
	waves := map[string]string{}
	for _, o := range objects {
		waves[o.Name] = o.Annotation("argocd.argoproj.io/sync-wave")
	}
	if waves["migrate"] != "-5" || waves["seed"] != "2" {
		t.Errorf("the waves are %v", waves)
	}
}
