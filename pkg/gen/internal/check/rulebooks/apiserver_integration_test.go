//go:build integration

package rulebooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/tree"
)

// realServer asks a real API server for its verdict on objects.
type realServer struct {
	client *http.Client
	host   string
}

func startAPIServer(t *testing.T) realServer {
	config := apiservertest.Start(t, "SealedSecret").Config
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	return realServer{client, strings.TrimSuffix(config.Host, "/")}
}

// post creates an object, and returns why the server refused it, or "".
func (s realServer) post(o *manifest.Object, query string) string {
	path := "/api/v1"
	if o.APIVersion != "v1" {
		path = "/apis/" + o.APIVersion
	}
	if !manifest.ClusterScoped(o.GroupKind()) {
		path += "/namespaces/" + cmp.Or(o.Namespace, "default")
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind))
	url := s.host + path + "/" + plural.Resource + "?fieldValidation=Strict" + query
	response, err := s.client.Post(url, "application/json", bytes.NewReader(o.Node.JSON()))
	if err != nil {
		return err.Error() // a few invalid Jobs make the server drop the request
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusCreated {
		return ""
	}
	var status metav1.Status
	_ = json.Unmarshal(body, &status)
	return fmt.Sprintf("%s: %.600s", response.Status, status.Message)
}

// refusal returns why the server would refuse an object, or the pod that is made from it, or else "".
func (s realServer) refusal(o *manifest.Object) string {
	if o.Kind == "Pod" && o.Node.Has("spec") {
		// The ServiceAccount plugin would do this, but it is off where no controller makes the accounts.
		o = manifest.FromNode(o.Node.Clone())
		if spec := o.Node.Get("spec"); spec.Str("serviceAccountName")+spec.Str("serviceAccount") == "" {
			spec.Kids = slices.DeleteFunc(spec.Kids, func(kid *tree.Node) bool { return kid.Key == "serviceAccount" })
			spec.Add(&tree.Node{Kind: tree.String, Key: "serviceAccount", Text: "default"})
		}
	}
	if o.Kind != "Fleet" {
		if refusal := s.post(o, "&dryRun=All"); refusal != "" {
			return refusal
		}
	}
	pod, err := createdPod(o)
	switch {
	case err != nil:
		return err.Error()
	case pod != nil:
		return s.refusal(pod)
	}
	return ""
}

func TestARealAPIServerAgreesOnBuiltInKinds(t *testing.T) {
	server := startAPIServer(t)
	for _, rc := range append(readCases(t, "apiserver"), storageLimitCases()...) {
		if refusal := server.refusal(parse(t, rc.text)[0]); (refusal != "") != rc.fails {
			t.Errorf("%s: the API server disagrees: %s\n%.600s", rc.name, refusal, rc.text)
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
