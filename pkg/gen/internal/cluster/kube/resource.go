package kube

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Resource is a collection on the server, such as the pods of one namespace.
type Resource struct {
	APIVersion, Plural string
	// Namespace is empty for a cluster-wide kind, or to list every namespace.
	Namespace string
	// Labels and Fields are selectors that narrow a list.
	Labels, Fields string
	// MetadataOnly lists objects without their content, so that a Secret's data never leaves its cluster.
	MetadataOnly bool
}

// Core names a resource of the core API group.
func Core(plural, namespace string) Resource {
	return Resource{APIVersion: "v1", Plural: plural, Namespace: namespace}
}

// Path returns the URL path of the collection, or of what is named below it.
func (r Resource) Path(below ...string) string {
	parts := []string{groupPath(r.APIVersion)}
	if r.Namespace != "" {
		parts = append(parts, "namespaces", r.Namespace)
	}
	return path.Join(append(append(parts, r.Plural), below...)...)
}

func groupPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

// ErrNotServed is returned for a kind that the cluster does not have at that version.
var ErrNotServed = errors.New("the cluster does not serve")

// Find returns the collection that holds objects of a kind. It drops namespace for a cluster-wide kind.
func (c *Client) Find(ctx context.Context, apiVersion, kind, namespace string) (Resource, error) {
	list, err := Call[metav1.APIResourceList](ctx, c, Request{Verb: "GET", Path: groupPath(apiVersion)})
	if err != nil && !apierrors.IsNotFound(err) {
		return Resource{}, err
	}
	for _, r := range list.APIResources {
		if r.Kind == kind && !strings.Contains(r.Name, "/") {
			if !r.Namespaced {
				namespace = ""
			}
			return Resource{APIVersion: apiVersion, Plural: r.Name, Namespace: namespace}, nil
		}
	}
	return Resource{}, fmt.Errorf("%w kind %q in %q", ErrNotServed, kind, apiVersion)
}

// BuiltIn reports whether Kubernetes itself defines an API group.
// The suffix k8s.io does not tell, because CRDs such as the Gateway API's have it too.
func BuiltIn(group string) bool {
	switch group {
	case "", "apps", "autoscaling", "batch", "extensions", "policy",
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "authentication.k8s.io",
		"authorization.k8s.io", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io",
		"flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "lifecycle.k8s.io", "networking.k8s.io",
		"node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io",
		"storagemigration.k8s.io":
		return true
	}
	return false
}
