package kube

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Within runs talk with a deadline, and returns at the deadline even if talk does not.
// A kubeconfig's credential plugin takes no notice of a context, and may wait for a login for ever.
func Within[T any](ctx context.Context, limit time.Duration, talk func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		value, err := talk(ctx)
		answered <- answer{value, err}
	}()
	var a answer
	select {
	case a = <-answered:
	case <-ctx.Done():
		a.err = ctx.Err()
	}
	if a.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		a.err = fmt.Errorf("no full answer within %s", limit)
	}
	return a.value, a.err
}
