// Package kube is a small JSON client for any kind of Kubernetes object.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const requestTimeout = time.Minute

// Client talks to one cluster.
type Client struct{ rest *rest.RESTClient }

// New connects with config, and reads no kubeconfig or environment of its own.
func New(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS, config.Timeout, config.WarningHandler = -1, requestTimeout, rest.NoWarnings{}
	client, err := rest.UnversionedRESTClientFor(config)
	return &Client{client}, err
}

// Resource is a collection on the server, such as the pods of one namespace.
type Resource struct {
	APIVersion, Plural string
	// Namespace is empty for a cluster-wide kind, or to list every namespace.
	Namespace string
}

// Core names a resource of the core API group.
func Core(plural, namespace string) Resource { return Resource{"v1", plural, namespace} }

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

// Request is one call. A Body that is not []byte is sent as JSON.
type Request struct {
	Verb, Path  string
	Query       url.Values
	ContentType string
	Body        any
}

// Do sends a request and returns the answer. A refusal is an *apierrors.StatusError.
func (c *Client) Do(ctx context.Context, r Request) ([]byte, error) {
	request := c.rest.Verb(r.Verb).AbsPath(r.Path).SetHeader("Accept", "application/json, */*")
	for key := range r.Query {
		request.Param(key, r.Query.Get(key))
	}
	if r.Body != nil {
		body, ok := r.Body.([]byte)
		if !ok {
			var err error
			if body, err = json.Marshal(r.Body); err != nil {
				return nil, err
			}
		}
		request.SetHeader("Content-Type", cmp.Or(r.ContentType, "application/json")).Body(body)
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}

// Call sends a request and decodes the answer.
func Call[T any](ctx context.Context, c *Client, r Request) (T, error) {
	var value T
	data, err := c.Do(ctx, r)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// Get reads one object.
func Get[T any](ctx context.Context, c *Client, r Resource, name string) (T, error) {
	return Call[T](ctx, c, Request{Verb: "GET", Path: r.Path(name)})
}

// List reads a whole collection.
func List[T any](ctx context.Context, c *Client, r Resource) ([]T, error) {
	list, err := Call[struct{ Items []T }](ctx, c, Request{Verb: "GET", Path: r.Path()})
	return list.Items, err
}

// Version returns the server's Kubernetes version, such as "1.34".
func (c *Client) Version(ctx context.Context) (string, error) {
	info, err := Call[version.Info](ctx, c, Request{Verb: "GET", Path: "/version"})
	return info.Major + "." + strings.TrimSuffix(info.Minor, "+"), err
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
			return Resource{apiVersion, r.Name, namespace}, nil
		}
	}
	return Resource{}, fmt.Errorf("%w kind %q in %q", ErrNotServed, kind, apiVersion)
}
