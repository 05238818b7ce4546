package outdir

import (
	"context"
	"fmt"
	"time"
)

// Lock waits until no other fleetgen is changing the project. The lock is freed if the process dies.
func Lock(ctx context.Context, root string) (unlock func(), err error) {
	lock := newLock(root)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", root, err)
	}
	return func() { _ = lock.Close() }, nil
}
