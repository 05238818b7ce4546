package cleanup

import (
	"context"
	"fmt"
	"sync"
	"time"

	"fleetgen/pkg/gen/internal/deployed/gitref"
)

// followed is the commit that Argo CD followed when the run began. Clusters share one question to the git remote.
type followed struct {
	commit string

	mutex   sync.Mutex
	askedAt time.Time
	err     error
}

func (c *cleanup) askFollowed(ctx context.Context) (commit string, err error) {
	return gitref.Followed(ctx, c.project.Root, c.model.Git.URL, c.model.Git.Revision)
}

// checkFollowed comes before every change to objects that were listed at a time. It fails if Argo CD may have had
// a newer commit by then, because a Fleet that this commit adds or brings back would look left over.
func (c *cleanup) checkFollowed(ctx context.Context, listedAt time.Time) error {
	f := &c.followed
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.err != nil || f.askedAt.After(listedAt) {
		return f.err
	}
	f.askedAt = time.Now()
	commit, err := c.askFollowed(ctx)
	if err == nil && commit != f.commit {
		err = fmt.Errorf("the commit that Argo CD follows became %.7s during this run; run it again", commit)
	}
	f.err = err
	return err
}
