package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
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
	_, err := c.Do(ctx, Request{
		Verb: "PATCH", Path: r.Path(name), Query: query, ContentType: string(types.ApplyYAMLPatchType), Body: object,
	})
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
	if existing, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations"); existing == nil {
		unstructured.RemoveNestedField(u.Object, "metadata", "annotations")
	}
	// This fails for annotations that are not a map. They stay as they are, for the server to refuse.
	_ = unstructured.SetNestedField(u.Object, string(object),
		"metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	body, err := json.Marshal(u.Object)
	if err != nil {
		return err
	}
	if _, err := c.Do(ctx, Request{Verb: "GET", Path: r.Path(u.GetName())}); apierrors.IsNotFound(err) {
		return c.Create(ctx, r, body, w)
	}
	patchType := types.MergePatchType
	if BuiltIn(u.GroupVersionKind().Group) {
		patchType = types.StrategicMergePatchType
	}
	_, err = c.Do(ctx, Request{
		Verb: "PATCH", Path: r.Path(u.GetName()), Query: w.query(), ContentType: string(patchType), Body: body,
	})
	return err
}

// Delete asks for an object and its dependants to go. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, path string) error {
	return c.DeleteIf(ctx, path, metav1.Preconditions{})
}

// DeleteIf is Delete for an object that still has the given UID or version. Otherwise the error is a conflict.
func (c *Client) DeleteIf(ctx context.Context, path string, still metav1.Preconditions) error {
	options := metav1.DeleteOptions{Preconditions: &still, PropagationPolicy: new(metav1.DeletePropagationBackground)}
	_, err := c.Do(ctx, Request{Verb: "DELETE", Path: path, Body: options})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
