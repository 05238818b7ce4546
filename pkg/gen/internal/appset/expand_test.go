package appset

import (
	"errors"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

func parseSet(t *testing.T, spec string) *argocd.ApplicationSet {
	t.Helper()
	docs, err := tree.ParseYAML("set", []byte(spec))
	set := &argocd.ApplicationSet{}
	set.Namespace = "argocd"
	if err != nil || len(tree.Decode(docs[0], &set.Spec)) > 0 {
		t.Fatalf("bad test input: %v", err)
	}
	return set
}

func expand(t *testing.T, spec string) ([]argocd.Application, error) {
	t.Helper()
	return Expand(parseSet(t, spec))
}

func TestExpandPatchesEachElement(t *testing.T) {
	apps, err := expand(t, `
goTemplate: true
syncPolicy: {preserveResourcesOnDeletion: true}
generators:
- list: {elements: [{name: EU West, ignore: [ranked]}, {name: us, ignore: []}, {name: skipped}]}
  selector: {matchExpressions: [{key: name, operator: NotIn, values: [skipped]}]}
template:
  metadata: {name: '{{ .name | slugify }}', labels: {'{{ normalize .name }}': x}}
  spec:
    project: game
    destination: {server: s}
    ignoreDifferences: [{kind: GameServer}]
    syncPolicy: {managedNamespaceMetadata: {labels: {a: b}}}
templatePatch: |
  {{- if .ignore }}
  spec:
    project: other
    syncPolicy: {managedNamespaceMetadata: null}
    ignoreDifferences:
    {{- range .ignore }}
    - {kind: Fleet, name: {{ toJson . }}}
    {{- end }}
  {{- end }}`)
	if err != nil || len(apps) != 2 {
		t.Fatalf("got %d Applications, %v", len(apps), err)
	}
	for i, want := range []string{
		`"metadata":{"name":"eu-west","namespace":"argocd","labels":{"eu-west":"x"}},"spec":{"project":"game",` +
			`"destination":{"server":"s"},"syncPolicy":{},"ignoreDifferences":[{"kind":"Fleet","name":"ranked"}]}`,
		`"syncPolicy":{"managedNamespaceMetadata":{"labels":{"a":"b"}}},"ignoreDifferences":[{"kind":"GameServer"}]`,
	} {
		if got := string(tree.Encode(&apps[i]).JSON()); !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestExpandLegacySyntax(t *testing.T) {
	apps, err := expand(t, `
generators:
- list:
    elements: [{name: eu, values: {tier: gold}}]
    template: {metadata: {}, spec: {project: "", destination: {namespace: own}}}
template:
  metadata: {name: '{{name}}-{{ values.tier }}-{{other}}'}
  spec: {project: p, destination: {namespace: shared}}`)
	if err != nil {
		t.Fatal(err)
	}
	app := apps[0]
	if app.Name != "eu-gold-{{other}}" || app.Spec.Project != "p" || app.Spec.Destination.Namespace != "own" ||
		app.Finalizers[0] != argocd.ResourcesFinalizer {
		t.Errorf("got %s", tree.Encode(&app).JSON())
	}
}

func TestExpandNamesTheFieldAtFault(t *testing.T) {
	const list = "generators: [{list: {elements: [{a: b}]}}], goTemplate: true, "
	const strict = list + "goTemplateOptions: [missingkey=error], "
	for spec, want := range map[string]string{
		`{generators: [{clusters: {}}]}`:                           "spec.generators",
		`{generators: [{list: {elements: [{a: [1]}]}}]}`:           "spec.generators[0].list.elements[0]",
		`{` + list + `goTemplateOptions: [strict]}`:                "spec.goTemplateOptions",
		`{` + list + `templatePatch: "spec: [1]"}`:                 "spec.templatePatch",
		`{` + list + `templatePatch: "{{ env 1 }}"}`:               "spec.templatePatch",
		`{` + strict + `template: {metadata: {name: "{{ .c }}"}}}`: "spec.template.metadata.name",
	} {
		_, err := expand(t, spec)
		if failure, ok := errors.AsType[*Problem](err); !ok || failure.Path.String() != want {
			t.Errorf("%s: got %v, want an error at %s", spec, err, want)
		}
	}
}
