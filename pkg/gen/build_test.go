package gen_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	euRanked = "eu-west/main Fleet/ranked "
	euLobby  = "eu-west/main Fleet/lobby "
	wave     = `metadata.annotations.argocd\.argoproj\.io/sync-wave`
	options  = `metadata.annotations.argocd\.argoproj\.io/sync-options`
)

// expect maps "PLACE Kind/name path" to the JSON that valueAt has to find there.
type expect = map[string]string

// wantValues adds input to the example, and compares some values of the output.
func wantValues(t *testing.T, input string, want expect) {
	t.Helper()
	out := gentest.BuildExample(t, input)
	for address, value := range want {
		parts := strings.Fields(address)
		if got := valueAt(out, parts[0], parts[1], parts[2]); got != value {
			t.Errorf("%s\n got %s\nwant %s", address, got, value)
		}
	}
}

func TestRolloutStepIsAQuarterOfTheReadyServers(t *testing.T) {
	const (
		quarter = `{"maxUnavailable":"25%","maxSurge":"25%"}`
		share   = `autoscaler: buffer: {bufferSize: "20%", minReplicas: 1, maxReplicas: 400}`
		forty   = `autoscaler: buffer: {bufferSize: 40, maxReplicas: 400}`
		night   = `, autoscaler: schedules: night: {cron: "0 1 * * *", duration: "6h", timeZone: "UTC",
			buffer: {bufferSize: 8, maxReplicas: 400}}`
		counter = `counters: c: capacity: 10, autoscaler: counter: {key: "c", bufferSize: 80, maxCapacity: 900}`
		// Here a percentage is a share of the whole fleet.
		oldAgones = `regions: "eu-west": {versions: agones: "1.58", featureGates: RollingUpdateFix: false}`
	)
	for _, c := range []struct{ fleet, more, want string }{
		{``, ``, quarter},
		{share, ``, quarter},
		{`autoscaler: webhook: url: "http://sizer.example.com/scale"`, ``, quarter},
		{`autoscaler: buffer: {bufferSize: 2, maxReplicas: 400}`, ``, `{"maxUnavailable":1,"maxSurge":1}`},
		{forty, ``, `{"maxUnavailable":10,"maxSurge":10}`},
		{forty + night, ``, `{"maxUnavailable":2,"maxSurge":2}`},
		{counter, ``, `{"maxUnavailable":2,"maxSurge":2}`},
		{`strategy: rollingUpdate: maxSurge: 3`, ``, `{"maxUnavailable":1,"maxSurge":3}`},
		{`strategy: type: "Recreate"`, ``, "absent"},
		{``, oldAgones, `{"maxUnavailable":1,"maxSurge":"25%"}`},
		{share, oldAgones, `{"maxUnavailable":"5%","maxSurge":"5%"}`},
	} {
		wantValues(t, "fleets: lobby: {"+c.fleet+"}\n"+c.more, expect{euLobby + "spec.strategy.rollingUpdate": c.want})
	}
}

// Kustomize gives this kind a namespace, as it does any kind that it does not know.
const diskClass = `objects: fast: {
	apiVersion: "storage.k8s.io/v1", kind: "VolumeAttributesClass", driverName: "disk.example.com", parameters: iops: "500"
}`

// Each file of testdata/rendered adds input.cue to the example project. Its want.yaml lists, by place and object,
// the value that each of some paths has to lead to. A null means that there is none.
func TestRenderedValues(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/rendered/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			docs, err := tree.ParseYAML(file, archive.Files[1].Data)
			if err != nil {
				t.Fatal(err)
			}
			want := expect{}
			for _, place := range docs[0].Kids {
				for _, object := range place.Kids {
					for _, value := range object.Kids {
						want[place.Key+" "+object.Key+" "+value.Key] = asJSON(value)
					}
				}
			}
			wantValues(t, string(archive.Files[0].Data), want)
		})
	}
}

// valueAt returns what is at a path of one object. The place is "region/cluster" or "argocd".
// As in kubectl's paths, a dot inside a key has a backslash before it.
func valueAt(out *gen.Output, place, object, path string) string {
	objects := out.Argo
	for _, target := range out.Targets {
		if target.Region+"/"+target.Cluster == place {
			objects = target.Objects
		}
	}
	keys := regexp.MustCompile(`(\\\.|[^.])+`).FindAllString(path, -1)
	for i := range keys {
		keys[i] = strings.ReplaceAll(keys[i], `\.`, ".")
	}
	for _, o := range objects {
		if o.String() == object {
			return asJSON(o.Node.Get(keys...))
		}
	}
	return asJSON(nil)
}

func asJSON(n *tree.Node) string {
	if !n.Has() {
		return "absent"
	}
	return string(n.JSON())
}
