package workload

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
)

func renderConfig(content string) *manifest.Object {
	c := &cluster{Folder: &folder.Folder{Cluster: &model.Cluster{}}}
	return c.config(&model.Config{ObjectName: "game-1", Contents: map[string]string{"file": content}})
}

func TestAConfigsBytesSurviveKustomize(t *testing.T) {
	for _, content := range []string{
		"", "no", "012", "\n  indented\n---\n", "trailing \n\ttab", "\ufeffa=\u00e9\u2028", "\x1b[0m\r",
		"\x00", "\x7f", "a\u0085b", "\u009f", "\ufffe", "Jos\xe9",
	} {
		resource, err := provider.NewDefaultDepProvider().GetResourceFactory().FromBytes(renderConfig(content).Node.YAML())
		if err != nil {
			t.Fatal(err)
		}
		built, err := resource.AsYAML()
		var got corev1.ConfigMap
		if err == nil {
			err = yaml.Unmarshal(built, &got)
		}
		if text := got.Data["file"] + string(got.BinaryData["file"]); err != nil || text != content {
			t.Errorf("%q becomes %q: %v", content, text, err)
		}
	}
}

func TestOnlyALargeConfigIsAppliedServerSide(t *testing.T) {
	// Each < takes six bytes in the JSON that a client-side apply records.
	for content, want := range map[string]bool{strings.Repeat("a", 50_000): false, strings.Repeat("<", 50_000): true} {
		options := renderConfig(content).Annotation(argocd.SyncOptionsAnnotation)
		if argocd.HasOption(options, argocd.ServerSideApply) != want || !argocd.HasOption(options, argocd.NoPrune) {
			t.Errorf("a config of %.3s… has the sync options %s", content, options)
		}
	}
}
