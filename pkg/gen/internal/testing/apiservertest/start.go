// Package apiservertest gives a test a real API server.
package apiservertest

import (
	"maps"
	"os"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
)

// Start runs the programs in KUBEBUILDER_ASSETS until the test ends, with the CRDs
// in CRD_DIR. Naming kinds, such as "Fleet", installs only those, which is quicker.
func Start(t testing.TB, kinds ...string) *apiserver.Server {
	t.Helper()
	programs, err := apiserver.FindPrograms(os.Getenv("KUBEBUILDER_ASSETS"))
	if err != nil {
		t.Fatal(err)
	}
	dir := os.Getenv("CRD_DIR")
	if dir == "" {
		t.Fatal("CRD_DIR is not set: point it at a folder with the Agones and Argo CD CRDs")
	}
	crds, err := apiserver.ReadCRDs(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(kinds) > 0 {
		crds = crds.Only(slices.DeleteFunc(slices.Collect(maps.Keys(crds)), func(kind schema.GroupKind) bool {
			return !slices.Contains(kinds, kind.Kind)
		}))
	}
	server, err := apiserver.Start(programs)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
	})
	if err := crds.Install(server.Config); err != nil {
		t.Fatal(err)
	}
	return server
}
