package outdir

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// newLock uses a file outside the project, because Windows cannot lock a folder.
func newLock(root string) *flock.Flock {
	name := shortDigest(sha256.Sum256([]byte(strings.ToLower(root))))
	return flock.New(filepath.Join(os.TempDir(), "fleetgen-"+name+".lock"))
}
