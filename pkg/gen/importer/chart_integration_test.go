//go:build integration

package importer

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"fleetgen/pkg/gen/internal/manifest"
)

func chartRepository() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"chart/Chart.yaml":     "{apiVersion: v2, name: game, version: 1.0.0}",
		"chart/values.yaml":    "{tag: '1', replicas: 2}",
		"chart/values-eu.yaml": "tag: '2'",
		"chart/templates/fleet.yaml": `apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
spec:
  replicas: {{ .Values.replicas }}
  template: {spec: {template: {spec: {containers: [{name: game, image: 'game:{{ .Values.tag }}'}]}}}}`,
		"app.yaml": `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: duel, namespace: argocd}
spec:
  project: default
  destination: {server: 'https://eu.example.com', namespace: games}
  source:
    repoURL: https://git.example.com/old.git
    path: chart
    helm: {valueFiles: [/chart/values-eu.yaml], parameters: [{name: replicas, value: '5'}]}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func chartOptions(t *testing.T, namespace string, helm Helm, paths ...string) Options {
	t.Helper()
	options := importOptions(t.TempDir(), "eu", "")
	options.Paths, options.Helm, options.Namespace = append([]string{"chart"}, paths...), helm, namespace
	if err := os.CopyFS(options.Dir, chartRepository()); err != nil {
		t.Fatal(err)
	}
	return options
}

func TestAChartIsImportedWithItsValues(t *testing.T) {
	flags := Helm{Release: "duel", Values: []string{"chart/values-eu.yaml"}, Set: []string{"replicas=5"}}
	for _, options := range []Options{chartOptions(t, "", Helm{}, "app.yaml"), chartOptions(t, "games", flags)} {
		result, objects := mustImport(t, options)
		fleet := objects[slices.IndexFunc(objects, func(o *manifest.Object) bool { return o.Kind == "Fleet" })]
		if fleet.Name != "duel" || fleet.Node.Str("spec", "replicas") != "5" || result.Unrendered ||
			!strings.Contains(string(fleet.Node.JSON()), `"game:2"`) {
			t.Errorf("%v: got %s and %v", options.Paths, fleet.Node.JSON(), result.Findings)
		}
	}
}

func TestImportDoesNotGuessHowAChartIsInstalled(t *testing.T) {
	values := []string{"chart/values-eu.yaml"}
	for flag, options := range map[string]Options{
		"--values":    chartOptions(t, "games", Helm{Release: "duel"}),
		"--release":   chartOptions(t, "games", Helm{Values: values}),
		"--namespace": chartOptions(t, "", Helm{Release: "duel", Values: values}),
	} {
		if _, err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("without %s: got %v", flag, err)
		}
	}
}

func TestAChartIsRefusedIfItsTemplateCannotBeKnown(t *testing.T) {
	for expression, want := range map[string]string{
		"randAlphaNum 12": "a random value", ".Release.Name | sha256sum": "--release",
		".Release.Namespace | upper": "--namespace",
	} {
		options := chartOptions(t, "", Helm{Values: []string{"chart/values-eu.yaml"}})
		fleet := `{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: duel, namespace: games},
spec: {template: {metadata: {annotations: {roll: '{{ ` + expression + ` }}' } } } } }`
		if err := os.WriteFile(options.Dir+"/chart/templates/fleet.yaml", []byte(fleet), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}
