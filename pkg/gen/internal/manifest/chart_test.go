package manifest

import (
	"testing"

	"fleetgen/pkg/gen/internal/tree"
)

func TestReadChart(t *testing.T) {
	for values, want := range map[string]string{
		`{}`: `{"requests":{"cpu":"30m"}}`,
		`agones: {image: {sdk: {memoryRequest: 64Mi, cpuLimit: 1}}}`: `{"limits":{"cpu":"1"},` +
			`"requests":{"cpu":"30m","memory":"64Mi"}}`,
		`agones: {image: {sdk: {cpuRequest: 0}}}`: `{}`,
	} {
		docs, _ := tree.ParseYAML("values", []byte(values))
		if got := string(tree.Encode(ReadChart(docs[0]).SDKResources()).JSON()); got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}
