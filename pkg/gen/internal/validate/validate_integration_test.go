//go:build integration

package validate

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/apiserver/apiservertest"
	"fleetgen/pkg/gen/manifest"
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
	for _, rc := range refusedByTheAPIServer() {
		bad, good := rc.variants()
		if accepted, _ := create(parse(t, bad)[0]); accepted {
			t.Errorf("the API server takes what %s refuses: %.600s", rc.rule, bad)
		}
		if accepted, answer := create(parse(t, good)[0]); !accepted {
			t.Errorf("the API server refuses %.600s: %s", good, answer)
		}
	}
}
