//go:build integration

package rulebooks

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	mutationSeed  = flag.Uint64("seed", 7, "the seed of the mutations")
	mutationCount = flag.Int("mutants", 400, "how many mutants to make of each object")
)

// The README gives this score for the default flags: of so many refused mutants, fleetgen catches so many.
const publishedRefused, publishedCaught = 10_160, 10_158

// TestMutantsGetTheAPIServersVerdict edits valid objects at random, and compares fleetgen's verdicts with those of a
// real API server. An edit that the server accepts is kept, so that edits add up. One that it refuses is undone, so
// that an obvious mistake does not hide a subtle one.
func TestMutantsGetTheAPIServersVerdict(t *testing.T) {
	server := startAPIServer(t)
	cluster, originals := readObjects(t, "cluster"), readObjects(t, "pods")
	for _, o := range cluster {
		if refusal := server.post(o, ""); refusal != "" {
			t.Fatal(refusal)
		}
	}
	for _, pod := range readObjects(t, "pods") {
		originals = append(originals, asFleet(t, pod))
	}
	originals = slices.Concat(originals, readObjects(t, "workloads"), readObjects(t, "network"), readObjects(t, "others"))
	base := mutator{values: readObjects(t, "values")[0].Node, donors: map[donorKey][]*tree.Node{}}
	validator := New(check.Options{})
	for _, o := range originals {
		n, typ := editablePart(validator, o)
		for _, s := range sites(n, typ, "") {
			base.donors[s.donorKey] = append(base.donors[s.donorKey], s.node)
		}
	}

	var mu sync.Mutex
	scores := map[string]*score{"pods": {}, "other kinds": {}}
	parallel.Each(len(originals), func(i int) {
		m, current, group := base, originals[i], "other kinds"
		m.Rand = rand.New(rand.NewPCG(*mutationSeed, uint64(i)))
		if current.Kind == "Pod" || current.Kind == "Fleet" {
			group = "pods"
		}
		if refusal := server.refusal(current); refusal != "" {
			t.Errorf("%s is refused before any edit: %s", current, refusal)
			return
		}
		for step := range *mutationCount {
			if step%20 == 0 {
				current = originals[i]
			}
			mutant, edits := m.mutate(validator, current)
			refusal := server.refusal(mutant)
			findings := validator.Check(check.Set{Objects: append(slices.Clone(cluster), mutant)})
			if refusal == "" && !findings.HasErrors() {
				current = mutant
			}
			mu.Lock()
			if problem := scores[group].add(refusal, findings); problem != "" {
				t.Logf("%s: %s\nlast edits: %s\n%s", originals[i], problem, edits, mutant.Node.JSON())
			}
			mu.Unlock()
		}
	})
	refused, caught := 0, 0
	for group, s := range scores {
		t.Logf("%s: %+v", group, *s)
		refused, caught = refused+s.refused, caught+s.caught
		if s.falseErrors > 0 || s.refused == 0 {
			t.Errorf("%s: want some refused mutants, and no false error", group)
		}
	}
	if caught*publishedRefused < publishedCaught*refused {
		t.Errorf("caught %d of %d, which is below the README's %d of %d", caught, refused, publishedCaught, publishedRefused)
	}
}

func readObjects(t *testing.T, name string) []*manifest.Object {
	data, err := os.ReadFile(filepath.Join("testdata", "mutation", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(data))
}

// editablePart returns the whole of a built-in object, or the pod template of a Fleet.
func editablePart(v *check.Validator, o *manifest.Object) (*tree.Node, reflect.Type) {
	if o.Kind == "Fleet" {
		return o.Node.Get("spec", "template", "spec", "template"), reflect.TypeFor[corev1.PodTemplateSpec]()
	}
	return o.Node, v.Kinds()[kubeschema.TypeName{APIVersion: o.APIVersion, Kind: o.Kind}]
}

// mutate returns a copy of an object with one to three edits.
func (m mutator) mutate(v *check.Validator, o *manifest.Object) (*manifest.Object, []string) {
	var edits []string
	for range pick(m, []int{1, 1, 1, 2, 2, 3}) {
		o = manifest.FromNode(o.Node.Clone())
		edits = append(edits, m.edit(editablePart(v, o)))
	}
	return manifest.FromNode(o.Node.Clone()), edits
}
