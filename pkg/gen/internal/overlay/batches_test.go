package overlay

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"fleetgen/pkg/gen/internal/tree"
)

// manyFleets is an overlay with two objects in each file, over a base whose binding comes long after its account.
func manyFleets(count int, settings string) fstest.MapFS {
	files := map[string]string{
		"base/kustomization.yaml": "resources: [account.yaml]",
		"base/account.yaml":       "{apiVersion: v1, kind: ServiceAccount, metadata: {name: sdk}}",
		"eu/binding.yaml": "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: sdk}, " +
			"subjects: [{kind: ServiceAccount, name: sdk}]}",
	}
	resources := "resources:\n- ../base\n"
	for i := range count {
		resources += fmt.Sprintf("- f%d.yaml\n", i)
		files[fmt.Sprintf("eu/f%d.yaml", i)] = fmt.Sprintf("# A comment.\n---\n"+
			"{apiVersion: v1, kind: Pod, metadata: {name: f%d}, spec: {volumes: [{configMap: {name: f0}}]}}\n---\n"+
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: f%[1]d}, data: {a: no}}\n", i)
	}
	files["eu/kustomization.yaml"] = resources + "- binding.yaml\n" + settings
	return folder(files)
}

func TestBatchesGiveWhatOneBuildGives(t *testing.T) {
	text := func(built []*tree.Node, err error) string {
		if err != nil {
			return err.Error()
		}
		var all strings.Builder
		for _, n := range built {
			all.Write(n.JSON())
		}
		return all.String()
	}
	rename := func(name string) string {
		return "patches: [{target: {kind: ConfigMap, name: f0}, " +
			"patch: '- {op: add, path: /metadata/name, value: " + name + "}'}]"
	}
	for settings, batched := range map[string]bool{
		"namespace: eu": true,
		"patches: [{target: {name: f20}, patch: '- {op: add, path: /a, value: 1}'}]":     true,
		"patches: [{patch: '{apiVersion: v1, kind: Pod, metadata: {name: f20}, a: 1}'}]": false,
		"namePrefix: eu-": false,
		"- f0.yaml":       true,
		rename("other"):   false,
		rename("f20"):     false,
	} {
		fsys := manyFleets(batchSize, settings)
		split, whole := newFiles(fsys, "eu", nil), newFiles(fsys, "eu", nil)
		whole.batches.linked = true
		if got, want := text(split.build("eu")), text(whole.build("eu")); got != want || split.batches.linked == batched {
			t.Errorf("%s: linked is %t\ngot  %s\nwant %s", settings, split.batches.linked, got, want)
		}
	}
}

// BenchmarkBuild shows whether the time for each object stays level as a cluster grows.
func BenchmarkBuild(b *testing.B) {
	for _, count := range []int{100, 1000} {
		fsys := manyFleets(count, "namespace: eu")
		b.Run(fmt.Sprint(2*count, " objects"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Build(fsys, "eu"); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*2*count), "µs/object")
		})
	}
}
