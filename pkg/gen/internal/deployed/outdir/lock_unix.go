//go:build !windows

package outdir

import (
	"os"

	"github.com/gofrs/flock"
)

// newLock locks the project's folder itself, so no lock file is left in git.
func newLock(root string) *flock.Flock { return flock.New(root, flock.SetFlag(os.O_RDONLY)) }
