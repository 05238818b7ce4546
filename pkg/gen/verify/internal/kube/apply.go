package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
)

// Write says how an object is sent. Every write asks for strict field validation.
type Write struct {
	DryRun bool
	// Manager owns the fields written. Empty means fleetgen.
	Manager string
}

func (w Write) query() url.Values {
	query := url.Values{"fieldValidation": {"Strict"}, "fieldManager": {cmp.Or(w.Manager, "fleetgen")}}
	if w.DryRun {
		query.Set("dryRun", "All")
	}
	return query
}

// Create makes a new object.
func (c *Client) Create(ctx context.Context, r Resource, object any, w Write) error {
	_, err := c.Do(ctx, Request{Verb: "POST", Path: r.Path(), Query: w.query(), Body: object})
	return err
}

// MergePatch changes the fields of an object that patch holds.
func (c *Client) MergePatch(ctx context.Context, path string, patch any) error {
	_, err := c.Do(ctx, Request{Verb: "PATCH", Path: path, ContentType: string(types.MergePatchType), Body: patch})
	return err
}

// ApplyServerSide applies an object and takes over its fields, as Argo CD's ServerSideApply=true does.
func (c *Client) ApplyServerSide(ctx context.Context, r Resource, name string, object any, w Write) error {
	query := w.query()
	query.Set("force", "true")
	_, err := c.Do(ctx, Request{Verb: "PATCH", Path: r.Path(name), Query: query, ContentType: string(types.ApplyYAMLPatchType), Body: object})
	return err
}

// ApplyClientSide creates or patches an object with kubectl's last-applied
// annotation. Where kubectl would patch in only what changed, it sends every
// field, so that each one meets the server's rules for updates.
func (c *Client) ApplyClientSide(ctx context.Context, r Resource, object []byte, w Write) error {
	var u unstructured.Unstructured
	if err := u.UnmarshalJSON(object); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	// Annotations that are not a map stay as they are, for the server to refuse.
	if existing, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations"); existing == nil {
		unstructured.RemoveNestedField(u.Object, "metadata", "annotations")
	}
	_ = unstructured.SetNestedField(u.Object, string(object), "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	body, err := json.Marshal(u.Object)
	if err != nil {
		return err
	}
	if _, err := c.Do(ctx, Request{Verb: "GET", Path: r.Path(u.GetName())}); apierrors.IsNotFound(err) {
		return c.Create(ctx, r, body, w)
	}
	patchType := types.MergePatchType
	if scheme.Scheme.Recognizes(u.GroupVersionKind()) {
		patchType = types.StrategicMergePatchType
	}
	_, err = c.Do(ctx, Request{Verb: "PATCH", Path: r.Path(u.GetName()), Query: w.query(), ContentType: string(patchType), Body: body})
	return err
}

// Delete asks for an object and its dependants to go. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, path string) error {
	_, err := c.Do(ctx, Request{Verb: "DELETE", Path: path, Query: url.Values{"propagationPolicy": {"Background"}}})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// Exists reports whether there is an object at path.
func (c *Client) Exists(ctx context.Context, path string) (bool, error) {
	_, err := c.Do(ctx, Request{Verb: "GET", Path: path})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// BuiltIn reports whether Kubernetes itself defines an API group.
func BuiltIn(group string) bool {
	return scheme.Scheme.IsGroupRegistered(group) || group == "apiextensions.k8s.io" || group == "apiregistration.k8s.io"
}
