package adopt

import (
	"fmt"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func parse(t *testing.T, text string) []*tree.Node {
	t.Helper()
	docs, err := tree.ParseYAML("source.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

// read reads manifests for the region us, in the namespace games.
func read(t *testing.T, manifests ...string) *Source {
	t.Helper()
	var objects []*manifest.Object
	for _, doc := range parse(t, strings.Join(manifests, "\n---\n")) {
		objects = append(objects, manifest.FromNode(doc))
	}
	s, err := Read(objects, Target{Region: "us", Cluster: "main", Server: "https://us.example.com", Namespace: "games"})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// fleet is a Fleet whose game container has some more fields, written in YAML's flow style.
func fleet(name, container string) string {
	return fmt.Sprintf(`{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: %s}, spec: {replicas: 2, template: {
		spec: {ports: [{name: game, containerPort: 7777}], template: {spec: {containers: [
		{name: server, resources: {requests: {cpu: "1", memory: 1Gi}}, %s}]}}}}}}`, name, container)
}

// draftOf drafts a source into a project that is written in YAML, and proves the draft.
// It returns the new shared definitions and the region, as they would be written.
func draftOf(t *testing.T, project string, s *Source) (shared, region *tree.Node, differences []Difference) {
	t.Helper()
	input := parse(t, project)[0]
	m, _ := resolve.Project(input)
	d := NewDraft(s, Project{Model: m})

	region, after := d.region.Clone(), input.Clone()
	own := d.own.Clone()
	move(region, own, own.Keys()...)
	for _, collection := range d.shared.Kids {
		for _, definition := range collection.Kids {
			put(after, definition.Clone(), collection.Key, definition.Key)
		}
	}
	take(after, "regions")
	put(after, region, "regions", "us")
	differences, findings := s.Prove(preview(after))
	if len(findings) > 0 {
		t.Fatalf("the draft does not give the source back: %v\n%s", findings, after.YAML())
	}
	return d.shared, region, differences
}

func wantJSON(t *testing.T, what string, got *tree.Node, want string) {
	t.Helper()
	if text := string(got.JSON()); text != want {
		t.Errorf("%s is\n%s\nwant\n%s", what, text, want)
	}
}

const emptyProject = `project: {name: arena}`

func TestFleetsThatDifferLittleExtendTheFirst(t *testing.T) {
	shared, region, _ := draftOf(t, emptyProject, read(t,
		fleet("ranked", `image: "game:1", env: [{name: MODE, value: ranked}, {name: ELO, value: "on"}]`),
		fleet("casual", `image: "game:1", env: [{name: MODE, value: casual}]`),
		fleet("reordered", `image: "game:1", env: [{name: ELO, value: "on"}, {name: MODE, value: ranked}]`),
		fleet("hub", `image: "hub:1", command: [hub, serve], args: [a, b, c, d, e, f], workingDir: /hub`),
	))
	wantJSON(t, "casual", shared.Get(fleets, "casual"), `{"extends":"ranked","env":{"MODE":"casual","ELO":null}}`)
	for _, key := range []string{"ranked", "reordered", "hub"} {
		if shared.Has(fleets, key, "extends") {
			t.Errorf("%s extends another fleet", key)
		}
	}
	wantJSON(t, "the region's overrides", region.Get(fleets), "null")
}

const twoModes = `
project: {name: arena}
allFleets: {resources: {requests: {cpu: "1", memory: 1Gi}}}
fleets:
  ranked:
    image: "game:1"
    replicas: 2
    ports: {game: {containerPort: 7777}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
  casual: {extends: ranked, args: [casual]}
regions: {eu: {clusters: {main: {server: "https://eu.example.com"}}}}`

func TestOverridesFollowExtendsAndAllFleets(t *testing.T) {
	ranked, casual := fleet("ranked", `image: "game:2"`), fleet("casual", `image: "game:2", args: [casual]`)
	for want, source := range map[string][]string{
		`{"ranked":{"image":"game:2"}}`:                             {casual, ranked},
		`{"ranked":{"image":"game:2"},"casual":{"image":"game:1"}}`: {ranked, strings.Replace(casual, ":2", ":1", 1)},
		`{"casual":{"image":"game:2"},"ranked":{"state":"absent"}}`: {casual},
		`{"ranked":{"image":"game:2"},"duel":{"extends":"ranked"},` +
			`"casual":{"state":"absent"}}`: {ranked, fleet("duel", `image: "game:2"`)},
	} {
		_, region, _ := draftOf(t, twoModes, read(t, source...))
		wantJSON(t, "the region's fleets", region.Get(fleets), want)
	}
}

func TestTheProjectsMirrorsAndConfigsStayOutOfTheRegion(t *testing.T) {
	project := strings.Replace(twoModes, "{name: arena}", "{name: arena, mirrors: {docker.io: eu.example.com}}", 1) +
		"\nconfigs: {game: {data: {a: b}}}"
	_, region, _ := draftOf(t, project, read(t, fleet("ranked", `image: "game:1"`)))
	if region.Get("mirrors") == nil || region.Has("mirrors") {
		t.Errorf("the region keeps the mirrors:\n%s", region.YAML())
	}
	wantJSON(t, "the region's configs", region.Get(configs), `{"game":null}`)

	_, region, _ = draftOf(t, project, read(t, fleet("ranked", `image: "eu.example.com/library/game:1"`)))
	wantJSON(t, "the override of a fleet that runs the mirrored image", region.Get(fleets, "ranked"), "null")
}

func TestSidecarsKeepTheirForm(t *testing.T) {
	source := fleet("ranked", `image: "game:1"}, {name: logs, image: "logs:1"`)
	source = strings.Replace(source, "ports:", "container: server, ports:", 1)
	shared, _, _ := draftOf(t, emptyProject, read(t, source))
	wantJSON(t, "nativeSidecars", shared.Get(fleets, "ranked", "nativeSidecars"), "false")
}

func TestOptionsThatReplaceAFleetAreDropped(t *testing.T) {
	const annotated = `name: ranked,
		annotations: {argocd.argoproj.io/sync-options: "Replace=true, Force=true,Validate=false"}`
	source := strings.Replace(fleet("ranked", `image: "game:1"`), "name: ranked", annotated, 1)
	_, _, differences := draftOf(t, emptyProject, read(t, source))
	for _, d := range differences {
		if strings.HasSuffix(d.Path, "sync-options") && d.To == `"Prune=false,Delete=false,Validate=false"` {
			return
		}
	}
	t.Errorf("the differences do not show the options going: %+v", differences)
}

func TestAPodWithNoWaveStaysBehindWhatItNeeds(t *testing.T) {
	const settings = `{apiVersion: v1, kind: ConfigMap,
		metadata: {name: settings, annotations: {argocd.argoproj.io/sync-wave: "-1"}}}`
	const pod = `template: {metadata: {labels: {app: a}}, spec: {containers: [
		{name: a, image: "a:1", envFrom: [{configMapRef: {name: settings}}]}]}}`
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
		spec: {selector: {matchLabels: {app: a}}, ` + pod + `}}`
	const job = `{apiVersion: batch/v1, kind: Job, metadata: {name: b}, spec: {` + pod + `}}`
	shared, region, _ := draftOf(t, emptyProject, read(t, settings, deployment, job))
	written := string(shared.JSON()) + string(region.JSON())
	for _, want := range []string{`"syncWave":0`, `"argocd.argoproj.io/sync-wave":"0"`} {
		if !strings.Contains(written, want) {
			t.Errorf("the draft lacks %s: %s", want, written)
		}
	}
}

func TestProofRefusesAChangedTemplateAtItsLine(t *testing.T) {
	s := read(t, fleet("ranked", `image: "game:1"`))
	_, findings := s.Prove(read(t, fleet("ranked", `image: "game:2"`)).Objects)
	if len(findings) != 1 || findings[0].Line != 3 || !strings.Contains(findings[0].Message, "replace its servers") {
		t.Errorf("got %v, want one finding at line 3", findings)
	}
	respelt := strings.Replace(fleet("ranked", `image: "game:1"`), "1Gi", "1024Mi", 1)
	if differences, findings := s.Prove(read(t, respelt).Objects); len(differences)+len(findings) > 0 {
		t.Errorf("a respelt quantity counts: %v %v", differences, findings)
	}
}
