package projecttest

import (
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Objects parses YAML documents.
func Objects(t testing.TB, yaml string) []*manifest.Object {
	t.Helper()
	documents, err := tree.ParseYAML("objects.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	var objects []*manifest.Object
	for _, document := range documents {
		objects = append(objects, manifest.FromNode(document))
	}
	return objects
}
