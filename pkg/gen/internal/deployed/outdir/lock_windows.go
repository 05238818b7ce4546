package outdir

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// newLock uses a file outside the project, because Windows cannot lock a folder.
func newLock(root string) *flock.Flock {
	return flock.New(filepath.Join(os.TempDir(), "fleetgen-"+digest([]byte(strings.ToLower(root)))+".lock"))
}
