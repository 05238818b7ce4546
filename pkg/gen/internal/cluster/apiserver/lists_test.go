package apiserver

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

func TestAllowListsChangesACopy(t *testing.T) {
	original := &apiextensionsv1.CustomResourceDefinition{}
	err := yaml.Unmarshal([]byte(`spec: {versions: [{schema: {openAPIV3Schema: {properties: {spec: {properties: {
  lists: {additionalProperties: {properties: {capacity: {maximum: 1000}, values: {maxItems: 1000}}}}}}}}}}]}`),
		original)
	if err != nil {
		t.Fatal(err)
	}
	kind := schema.GroupKind{Group: "agones.dev", Kind: "GameServer"}
	crds := CRDs{kind: original}
	crds.AllowLists(5000)
	for crd, want := range map[*apiextensionsv1.CustomResourceDefinition]int64{original: 1000, crds[kind]: 5000} {
		spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		list := spec.Properties["lists"].AdditionalProperties.Schema.Properties
		capacity, values := *list["capacity"].Maximum, *list["values"].MaxItems
		if int64(capacity) != want || values != want {
			t.Errorf("got a capacity of %v and %d values, want %d", capacity, values, want)
		}
	}
}
