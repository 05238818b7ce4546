package status

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/cluster/kube"
)

// connection is the way to one cluster.
type connection struct {
	config  *kube.Kubeconfig
	context string
	// closed says why the kubeconfig gives no client.
	closed  error
	timeout time.Duration
	// client is nil until the first login.
	client *kube.Client
}

func newConnection(config *kube.Kubeconfig, named, server string, timeout time.Duration) *connection {
	c := &connection{config: config, timeout: timeout}
	c.context, c.closed = config.Context(named, server)
	return c
}

// open logs in. If the first login fails, the connection stays closed, so that nobody is asked again and again.
func (c *connection) open() error {
	if c.client != nil {
		return c.client.Login()
	}
	if c.closed == nil {
		// A cluster that does not answer at all is given up on sooner than one that has many pages to send.
		c.client, c.closed = c.config.Connect(c.context, c.timeout/3)
	}
	return c.closed
}

// ask runs read within a deadline that starts after the login, or says why the cluster cannot be read.
func ask[T any](ctx context.Context, c *connection, read func(context.Context) (T, error)) (value T, _ *Unreadable) {
	if err := c.open(); err != nil {
		return value, &Unreadable{Error: err.Error(), lasting: c.client == nil}
	}
	value, err := kube.Within(ctx, c.timeout, read)
	if err != nil {
		return value, &Unreadable{Error: fmt.Sprintf("context %s: %v", c.context, err), lasting: apierrors.IsForbidden(err)}
	}
	return value, nil
}
