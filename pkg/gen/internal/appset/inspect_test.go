package appset

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"fleetgen/pkg/gen/internal/api/argocd"
)

// checkout is at hand for the repoURL "here" only.
func checkout(g *argocd.GitGenerator) fs.FS {
	if g.RepoURL != "here" {
		return nil
	}
	return fstest.MapFS{
		"regions/eu/config.json":       {Data: []byte(`{"cluster": {"name": "frankfurt"}, "size": 3}`)},
		"regions/us/east/config.json":  {Data: []byte(`[{"cluster": {"name": "ohio"}}, {"cluster": {"name": "iowa"}}]`)},
		"regions/.hidden/README":       {},
		"regions/README":               {Data: []byte("Plain text.")},
		"regions/Old_One/fleet.yaml":   {},
		"regions/eu/duel/fleet.yaml":   {},
		"regions/us/ranked/fleet.yaml": {},
	}
}

const (
	goTemplate = "goTemplate: true\n"
	folders    = "{git: {repoURL: here, revision: HEAD, directories: [{path: 'regions/*'}]}}"
	files      = "{git: {repoURL: here, revision: HEAD, files: [{path: 'regions/*/config.json'}]}}"
	list       = "{list: {elements: [{region: eu}, {region: us}]}}"
	clusters   = "{clusters: {values: {tier: gold}}}"
)

func inspect(t *testing.T, settings, generator, name string) *Expansion {
	t.Helper()
	spec := settings + "generators: [" + generator + "]\ntemplate: {metadata: {name: '" + name + "'}}"
	return Inspect(parseSet(t, spec), checkout)
}

func matrix(generators ...string) string {
	return "{matrix: {generators: [" + strings.Join(generators, ", ") + "]}}"
}

func TestGeneratorsGiveArgoCDsParameters(t *testing.T) {
	const excluding = "{git: {repoURL: here, revision: HEAD, " +
		"directories: [{path: 'regions/O*', exclude: true}, {path: 'regions/*'}]}}"
	const perRegion = "{git: {repoURL: here, revision: HEAD, directories: [{path: 'regions/{{ .region }}/*'}], " +
		"pathParamPrefix: game, values: {full: '{{ .game.path.basename }}', from: '{{ .region }}'}}}"
	const merge = "{merge: {mergeKeys: [region], generators: [{list: {elements: [{region: eu, size: s}, " +
		"{region: us, size: s}]}}, {list: {elements: [{region: us, size: l}, {region: ap, size: l}]}}]}}"
	for _, c := range []struct{ settings, generator, name, want string }{
		{"", folders, "{{path.basenameNormalized}}", "old-one eu us"},
		{"", excluding, "{{path[0]}}.{{ path }}", "regions.regions/eu regions.regions/us"},
		{goTemplate, excluding, "{{ index .path.segments 1 }}", "eu us"},
		{"", files, "{{cluster.name}}-{{path.basename}}", "frankfurt-eu ohio-east iowa-east"},
		{goTemplate, files, "{{ .cluster.name }}-{{ .size | default 1 }}", "frankfurt-3 ohio-1 iowa-1"},
		{"", matrix(list, "{list: {elements: [{a: x}, {a: z}]}}"), "{{region}}{{a}}", "eux euz usx usz"},
		{goTemplate, matrix(list, perRegion), "{{ .values.from }}-{{ .values.full }}", "eu-duel us-east us-ranked"},
		{"", merge, "{{region}}-{{size}}", "eu-s us-l"},
	} {
		expansion := inspect(t, c.settings, c.generator, c.name)
		var names []string
		for _, app := range expansion.Applications {
			names = append(names, app.Name)
		}
		got := strings.Join(names, " ")
		if got != c.want || expansion.Err != nil || expansion.Partial || len(expansion.Problems) > 0 {
			t.Errorf("%s with %s: got %q, %v, %v; want %q", c.name, c.generator, got, expansion.Err, expansion.Problems, c.want)
		}
	}
}

func TestMistakesThatNeedNoCluster(t *testing.T) {
	elsewhere := strings.Replace(folders, "here", "elsewhere", 1)
	under := func(folder string) string { return strings.Replace(folders, "regions", folder, 1) }
	long := "{list: {elements: [" + strings.Repeat("{},", 200) + "]}}"
	for _, c := range []struct{ settings, generator, name, want string }{
		{"", list, "{{.region}}", "goTemplate is off"},
		{"", clusters, "{{ name | lower }}", "goTemplate is off"},
		{"", list, "{{regoin}}", `no parameter "regoin"`},
		{"", clusters, "{{values.teir}}", `no parameter "values.teir"`},
		{"", elsewhere, "{{path.filename}}", `no parameter "path.filename"`},
		{"", clusters, "{{name}}-{{metadata.labels.example.com/zone}}-{{values.tier}}", ""},
		{"", "{plugin: {configMapRef: {name: p}}}", "{{anything}}", ""},
		{goTemplate, elsewhere, "{{path.basename}}", `function "path" not defined`},
		{goTemplate, elsewhere, "{{ .path }}", "is a struct"},
		{goTemplate, list, "{{ .regoin }}", "no parameter .regoin"},
		{goTemplate, files, "{{ .size }}", "no parameter .size"},
		{goTemplate, matrix(clusters, list), "{{ .name }}-{{ .zone | lower }}", "no parameter .zone"},
		{goTemplate, matrix(clusters, list), "{{ .name }}-{{ .region }}-{{ .metadata.labels.zone }}", ""},
		{goTemplate, list, "{{ .region }}{{ if .zone }}{{ .zone }}{{ end }}", ""},
		{goTemplate, clusters, "{{ $.regoin }}", "no parameter .regoin"},
		{goTemplate, list, "{{ $region := .region }}{{ $region }}-{{ $.region }}", ""},
		{goTemplate, list, `a-{{ index . "zone" }}`, `renders as "a-<no value>"`},
		{goTemplate, list, "{{ if .region }}{{ .zone }}{{ end }}", "lacks a parameter"},
		{"", matrix(list, under("{{.region}}")), "a", "goTemplate is off"},
		{goTemplate, matrix(clusters, under("{{ .zone }}")), "a", "no parameter .zone"},
		{goTemplate, matrix(clusters, under("{{ .name }}")), "a", ""},
		{"", matrix(list, strings.Replace(folders, "HEAD", "HEAD, template: {metadata: {name: '{{path}}'}}", 1)), "a", ""},
		{"", matrix(clusters, under("zones")), "a", "matches nothing"},
		{"", matrix(list, list, list), "a", "exactly 2 generators"},
		{"", matrix(clusters), "a", "exactly 2 generators"},
		{"", matrix(clusters, matrix(list, matrix(list, list))), "a", "nested only once"},
		{"", matrix(folders, files), "a", `different values for "path"`},
		{"", matrix(long, long), "a", "the limit"},
		{"", "{merge: {mergeKeys: [zone], generators: [" + list + ", " + list + "]}}", "a", "two elements have"},
		{"", strings.Replace(files, "*/config.json", "README", 1), "a", "gives no parameters"},
		{"", under("zones"), "a", "matches nothing"},
	} {
		expansion, got := inspect(t, c.settings, c.generator, c.name), ""
		if expansion.Err != nil {
			got = expansion.Err.Message
		} else if len(expansion.Problems) > 0 {
			got = expansion.Problems[0].Message
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s with %.200s: got %q, want %q", c.name, c.generator, got, c.want)
		}
	}
}

func TestTemplatesForOtherToolsAreLeftAlone(t *testing.T) {
	expansion := Inspect(parseSet(t, "generators: ["+list+"]\n"+
		"template: {spec: {source: {helm: {values: 'a: {{ .Release.Name }} {{region}} {{ $labels.pod }}'}}}}"), nil)
	if expansion.Err != nil || len(expansion.Problems) > 0 {
		t.Errorf("got %v, %v", expansion.Err, expansion.Problems)
	}
}
