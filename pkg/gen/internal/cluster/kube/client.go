// Package kube is a small JSON client for any kind of Kubernetes object. Every command that talks to a cluster uses it.
//
// It stands in for client-go's typed clients, whose scheme would add hundreds of packages to the build.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// requestTimeout applies when the configuration sets none.
const requestTimeout = time.Minute

// Client talks to one cluster.
type Client struct {
	rest *rest.RESTClient
	// timeout ends each request but a watch.
	timeout time.Duration
	// login is nil where the credentials need no program and no identity provider.
	login func() error
}

// New connects with config, and reads no kubeconfig or environment of its own.
func New(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	timeout := cmp.Or(config.Timeout, requestTimeout)
	config.Timeout = 0
	client, err := rest.UnversionedRESTClientFor(config)
	return &Client{rest: client, timeout: timeout}, err
}

// Request is one call. A Body that is not []byte is sent as JSON.
type Request struct {
	Verb, Path  string
	Query       url.Values
	ContentType string
	Body        any
	// Accept asks for another form of the answer than plain JSON.
	Accept string
}

func (c *Client) request(r Request) *rest.Request {
	request := c.rest.Verb(r.Verb).AbsPath(r.Path).SetHeader("Accept", cmp.Or(r.Accept, "application/json, */*"))
	for key := range r.Query {
		request.Param(key, r.Query.Get(key))
	}
	return request
}

// Do sends a request and returns the answer. A refusal is an *apierrors.StatusError.
func (c *Client) Do(ctx context.Context, r Request) ([]byte, error) {
	request := c.request(r).Timeout(c.timeout)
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
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON {
		err = fmt.Errorf("the answer is not JSON, and may be from a proxy or a login page: %w", err)
	}
	return value, err
}
