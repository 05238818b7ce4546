package status

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/cluster/kube"
)

// connection is a client, or the reason why the kubeconfig gives none.
type connection struct {
	context string
	client  *kube.Client
	err     error
}

func connect(config *kube.Kubeconfig, named, server string, timeout time.Duration) connection {
	var c connection
	if c.context, c.err = config.Context(named, server); c.err == nil {
		// A cluster that does not answer at all is given up on sooner than one that has many pages to send.
		c.client, c.err = config.Connect(c.context, timeout/3)
	}
	return c
}

// ask runs read within a deadline, or says why the cluster cannot be read.
func ask[T any](
	ctx context.Context, c connection, timeout time.Duration, read func(context.Context) (T, error),
) (value T, unreadable *Unreadable) {
	if c.err != nil {
		return value, &Unreadable{Error: c.err.Error(), lasting: true}
	}
	value, err := kube.Within(ctx, timeout, read)
	if err != nil {
		return value, &Unreadable{Error: "context " + c.context + ": " + err.Error(), lasting: apierrors.IsForbidden(err)}
	}
	return value, nil
}
