//go:build integration

package validate

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const fleetTemplate = `{{- if .Values.enabled }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Values.name }}
  labels:
    {{- toYaml .Values.labels | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      template:
        spec:
          containers:
          - name: game
            image: 'game:1'
{{- end }}
`

// gameChart is a repository with one chart, and with more files laid over that.
func gameChart(more map[string]string) map[string]string {
	files := map[string]string{
		"game/Chart.yaml":           "apiVersion: v2\nname: game\nversion: 1.0.0\n",
		"game/values.yaml":          "{enabled: true, name: duel, replicas: 3, labels: {a: b}}",
		"game/templates/fleet.yaml": fleetTemplate,
	}
	maps.Copy(files, more)
	return files
}

func chartApplication(helm string) string {
	return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: eu}
spec:
  project: default
  destination: {name: in-cluster, namespace: default}
  sources:
  - {repoURL: 'https://git.example.com/games.git', ref: values}
  - {repoURL: 'https://git.example.com/games.git', path: game, helm: ` + helm + "}\n"
}

func TestCharts(t *testing.T) {
	const size, header = "game/templates/fleet.yaml:9 error invalid-value", "apiVersion: v2\nname: game\nversion: 1.0.0\n"
	const bad = "replicas: -1"
	for name, c := range map[string]struct {
		files  map[string]string
		want   string
		fleets int
	}{
		"defaults":            {nil, "", 1},
		"each file of values": {map[string]string{"game/values/a.yaml": bad, "game/values-b.yaml": "name: b"}, size, 2},
		"a blank default": {
			map[string]string{"game/values.yaml": "{enabled: true, replicas: 3}"},
			"game/templates/fleet.yaml:5 warning not-checked", 1,
		},
		"a value that toYaml prints": {
			map[string]string{"game/values-a.yaml": "labels: {a: 'b c'}"}, "game/templates/fleet.yaml:6 error invalid-value", 1,
		},
		"a Fleet that only values elsewhere turn on": {
			map[string]string{"game/values.yaml": "{enabled: false, name: a, replicas: -1}", "eu-values.yaml": "enabled: true"},
			size, 1,
		},
		"a chart that renders only with values from elsewhere": {map[string]string{
			"game/templates/a.yaml": "# {{ .Values.builder.image }}",
			"eu.values.yaml":        "{name: eu, replicas: 2, builder: {image: a}}",
		}, "game/templates/a.yaml:1 warning not-checked", 1},
		"a parameter from .argocd-source": {map[string]string{
			"app.yaml":                    chartApplication("{parameters: [{name: replicas, value: '4'}]}"),
			"game/.argocd-source-eu.yaml": "helm: {parameters: [{name: replicas, value: '-1'}]}",
			"game/.argocd-source-us.yaml": "helm: {parameters: [{name: replicas, value: '4'}]}",
		}, size, 1},
		"a key that is written again": {map[string]string{
			"game/templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: A, name: B, name: c}}",
		}, "", 1},
		"a struct that is written again": {map[string]string{
			"game/templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}, labels: {}}}",
		}, "game/templates/a.yaml:1 error duplicate-key", 1},
		"a Fleet that nothing turns on": {map[string]string{
			"game/values.yaml": "enabled: false", "map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
		}, "game/templates/fleet.yaml:3 warning not-checked", 0},
		"broken values":   {map[string]string{"game/values-a.yaml": "a:\n\tb: 1"}, "game/values-a.yaml:2 error chart", 0},
		"broken defaults": {map[string]string{"game/values.yaml": "a: ["}, "game/Chart.yaml:1 error chart", 0},
		"a broken template": {
			map[string]string{"game/templates/a.yaml": "\n{{ if }}"}, "game/templates/a.yaml:2 error chart", 0,
		},
		"files in order": {map[string]string{
			"app.yaml": chartApplication("{valueFiles: [$values/eu.yaml, /us.yaml]}"), "eu.yaml": bad, "us.yaml": "replicas: 4",
		}, "", 1},
		"a pattern": {
			map[string]string{"app.yaml": chartApplication("{valueFiles: ['../env/*.yaml']}"), "env/a.yaml": bad}, size, 1,
		},
		"inline values over files": {map[string]string{
			"app.yaml": chartApplication("{valueFiles: [a.yaml], valuesObject: {replicas: -1}}"), "game/a.yaml": "replicas: 4",
		}, size, 1},
		"parameters over values, with build variables": {map[string]string{"app.yaml": chartApplication(
			"{values: 'replicas: -1', parameters: [{name: replicas, value: '4'}, {name: name, value: $ARGOCD_APP_NAME}]}"),
		}, "", 1},
		"a missing file": {
			map[string]string{"app.yaml": chartApplication("{valueFiles: [gone.yaml]}")},
			"app.yaml:9 warning application-path", 1,
		},
		"a required value that the Application lacks": {
			map[string]string{"app.yaml": chartApplication("{}"), "game/templates/a.yaml": `{{ required "set a" .Values.a }}`},
			"game/templates/a.yaml:1 error chart", 0,
		},
		"a remote dependency": {
			map[string]string{"game/Chart.yaml": header + "dependencies: [{name: cache, version: 1.0.0, repository: '@a'}]"},
			"game/Chart.yaml:4 warning not-checked", 1,
		},
		"a local dependency": {map[string]string{
			"game/Chart.yaml":         header + "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]",
			"game/templates/map.yaml": `{{ include "map" . }}`,
			"lib/Chart.yaml":          "{apiVersion: v2, name: lib, version: 1.0.0, type: library}",
			"lib/templates/_map.yaml": `{{ define "map" }}{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}{{ end }}`,
		}, "", 1},
		"the chart's schema": {map[string]string{
			"app.yaml": chartApplication("{}"), "game/values.schema.json": `{"required": ["region"]}`,
		}, "game/Chart.yaml:1 error chart", 0},
	} {
		t.Run(name, func(t *testing.T) {
			result := validateFiles(t, gameChart(c.files))
			var got []string
			for _, f := range result.Findings {
				got = append(got, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Severity, f.Rule))
			}
			if strings.Join(got, ", ") != c.want || result.Checked.Kinds["Fleet"] != c.fleets {
				t.Errorf("got %v and %v, want %q and %d Fleets", result.Findings, result.Checked.Kinds, c.want, c.fleets)
			}
		})
	}
}

func TestAChartCannotMakeHelmUseTheNetwork(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("helm asked for %s", r.URL)
	}))
	defer server.Close()
	for _, files := range []map[string]string{
		{"game/values.schema.json": `{"properties": {"name": {"$ref": "` + server.URL + `/a.json"}}}`},
		{"game/values.schema.json": `{"$schema": "` + server.URL + `/b.json"}`},
		{"app.yaml": chartApplication("{valueFiles: ['" + server.URL + "/c.yaml']}")},
		{"app.yaml": chartApplication("{fileParameters: [{name: a, path: '" + server.URL + "/d'}]}")},
		{"game/requirements.yaml": "dependencies: [{name: a, version: 1.0.0, repository: '" + server.URL + "'}]"},
	} {
		if result := validateFiles(t, gameChart(files)); result.Findings.HasErrors() || result.Checked.Kinds["Fleet"] != 1 {
			t.Errorf("%v: got %v", slices.Collect(maps.Values(files)), result.Findings)
		}
	}
}
