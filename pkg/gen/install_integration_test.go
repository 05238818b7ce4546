//go:build integration

package gen_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestAPIServerAcceptsTheAgonesInstall(t *testing.T) {
	out := gentest.BuildExample(t, "project: installAgones: {}")
	_, apps := expandedSet(t, out, "agones-arena")
	if len(apps) == 0 {
		t.Fatal("no Application installs Agones")
	}
	objects, _ := source.Parse("namespace", []byte("{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}"))
	objects = append(objects, out.Argo...)
	for _, app := range apps {
		objects = append(objects, manifest.FromTyped(&app))
	}
	client := dynamic.NewForConfigOrDie(apiservertest.Start(t, "AppProject", "ApplicationSet", "Application").Config)
	options := metav1.PatchOptions{FieldManager: "test", FieldValidation: "Strict"}
	for _, o := range objects {
		resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind))
		_, err := client.Resource(resource).Namespace(o.Namespace).
			Patch(t.Context(), o.Name, types.ApplyPatchType, o.Node.JSON(), options)
		if err != nil {
			t.Errorf("%s: %v", o, err)
		}
	}
}
