package kube

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object, and the collection that holds it.
type Kind struct {
	schema.GroupKind
	Resource Resource
}

// Kinds lists the kinds that a namespace can hold, and that can be listed and deleted.
// It skips a group that another server answers for when that server is down, as a metrics server often is.
func (c *Client) Kinds(ctx context.Context, namespace string) ([]Kind, error) {
	groups, err := Call[metav1.APIGroupList](ctx, c, Request{Verb: "GET", Path: "/apis"})
	if err != nil {
		return nil, err
	}
	versions := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range groups.Groups {
		for _, version := range group.Versions { // the preferred one comes first
			versions = append(versions, schema.GroupVersion{Group: group.Name, Version: version.Version})
		}
	}
	var kinds []Kind
	seen := map[schema.GroupKind]bool{}
	for _, version := range versions {
		list, err := Call[metav1.APIResourceList](ctx, c, Request{Verb: "GET", Path: groupPath(version.String())})
		if err != nil && (BuiltIn(version.Group) || !apierrors.IsServiceUnavailable(err)) {
			return nil, err
		}
		for _, r := range list.APIResources {
			kind := version.WithKind(r.Kind).GroupKind()
			if r.Namespaced && !seen[kind] && slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "delete") {
				seen[kind] = true
				kinds = append(kinds, Kind{kind, Resource{APIVersion: version.String(), Plural: r.Name, Namespace: namespace}})
			}
		}
	}
	return kinds, nil
}
