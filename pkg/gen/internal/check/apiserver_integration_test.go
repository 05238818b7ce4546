//go:build integration

package check

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"fleetgen/pkg/gen/internal/apiserver/apiservertest"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
)

// dryRun returns a function that asks a real API server whether it would create an object.
func dryRun(t *testing.T) func(*manifest.Object) (accepted bool, answer string) {
	config := apiservertest.Start(t, "SealedSecret").Config
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	return func(o *manifest.Object) (bool, string) {
		path := "/api/v1"
		if o.APIVersion != "v1" {
			path = "/apis/" + o.APIVersion
		}
		if !New(Options{}).clusterScoped(o) {
			path += "/namespaces/default"
		}
		resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind))
		url := strings.TrimSuffix(config.Host, "/") + path + "/" + resource.Resource + "?dryRun=All&fieldValidation=Strict"
		response, err := client.Post(url, "application/json", bytes.NewReader(o.Node.JSON()))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, 600))
		return response.StatusCode == http.StatusCreated, string(body)
	}
}

func TestARealAPIServerAgreesOnBuiltInKinds(t *testing.T) {
	create := dryRun(t)
	for _, rc := range append(readCases(t, "apiserver"), storageLimitCases()...) {
		if accepted, answer := create(parse(t, rc.text)[0]); accepted == rc.fails {
			t.Errorf("%s: the API server disagrees: %s\n%.600s", rc.name, answer, rc.text)
		}
	}
}

func TestARealAPIServerAndKustomizeAgreeOnWhichKindsHaveANamespace(t *testing.T) {
	server := apiservertest.Start(t, "ClusterAnalysisTemplate")
	lists, err := discovery.NewDiscoveryClientForConfigOrDie(server.Config).ServerPreferredResources()
	if err != nil {
		t.Fatal(err)
	}
	known, compared := kubeschema.Kinds(), 0
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if known[kubeschema.TypeName{APIVersion: list.GroupVersion, Kind: resource.Kind}] == nil {
				continue
			}
			compared++
			kind := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind).GroupKind()
			if manifest.ClusterScoped(kind) == resource.Namespaced {
				t.Errorf("%s: the API server has namespaced %t", kind, resource.Namespaced)
			}
			want := openapi.IsCertainlyClusterScoped(kyaml.TypeMeta{APIVersion: list.GroupVersion, Kind: resource.Kind})
			if manifest.ClusterScopedToKustomize(kind) != want {
				t.Errorf("%s: Kustomize has cluster-scoped %t", kind, want)
			}
		}
	}
	if compared < 50 {
		t.Errorf("compared only %d kinds", compared)
	}
}
