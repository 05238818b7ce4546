package kube

import (
	"context"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

// pageSize keeps memory flat on a cluster with thousands of servers.
const pageSize = "250"

// Get reads one object.
func Get[T any](ctx context.Context, c *Client, r Resource, name string) (T, error) {
	return Call[T](ctx, c, Request{Verb: "GET", Path: r.Path(name)})
}

// Each visits every object of a collection. It reads a page at a time, and all pages show the same moment.
func Each[T any](ctx context.Context, c *Client, r Resource, visit func(T)) error {
	_, err := each(ctx, c, r, visit)
	return err
}

// selected adds the collection's selectors to a query.
func (r Resource) selected(query url.Values) url.Values {
	if r.Labels != "" {
		query.Set("labelSelector", r.Labels)
	}
	if r.Fields != "" {
		query.Set("fieldSelector", r.Fields)
	}
	return query
}

// each also returns the resource version of the list.
func each[T any](ctx context.Context, c *Client, r Resource, visit func(T)) (string, error) {
	query := r.selected(url.Values{"limit": {pageSize}})
	request := Request{Verb: "GET", Path: r.Path(), Query: query}
	if r.MetadataOnly {
		request.Accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	}
	for {
		page, err := Call[struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []T             `json:"items"`
		}](ctx, c, request)
		if err != nil {
			return "", err
		}
		for _, item := range page.Items {
			visit(item)
		}
		if page.Metadata.Continue == "" {
			return page.Metadata.ResourceVersion, nil
		}
		query.Set("continue", page.Metadata.Continue)
	}
}

// List reads a whole collection.
func List[T any](ctx context.Context, c *Client, r Resource) ([]T, error) {
	var all []T
	if err := Each(ctx, c, r, func(item T) { all = append(all, item) }); err != nil {
		return nil, err
	}
	return all, nil
}

// Exists reports whether there is an object at path.
func (c *Client) Exists(ctx context.Context, path string) (bool, error) {
	_, err := c.Do(ctx, Request{Verb: "GET", Path: path})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// Version returns the server's Kubernetes version, such as "1.34".
func (c *Client) Version(ctx context.Context) (string, error) {
	info, err := Call[version.Info](ctx, c, Request{Verb: "GET", Path: "/version"})
	return info.Major + "." + strings.TrimSuffix(info.Minor, "+"), err
}
