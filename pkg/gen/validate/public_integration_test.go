//go:build integration

package validate

import (
	"os"
	"path/filepath"
	"testing"
)

func TestValidateGivesAgonesVerdictOnPublicManifests(t *testing.T) {
	dir := os.Getenv("UPSTREAM_MANIFESTS")
	if dir == "" {
		t.Skip("UPSTREAM_MANIFESTS is not set")
	}
	for _, row := range readVerdicts(t, filepath.Join(dir, "SOURCES.tsv")) {
		if findings := validateFile(t, filepath.Join(dir, row[0])); findings.HasErrors() != (row[1] == "reject") {
			t.Errorf("%s: Agones would %s it, but got %v", row[0], row[1], findings)
		}
	}
}
