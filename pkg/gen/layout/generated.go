package layout

import (
	"os"
	"path/filepath"
)

// Index is the file inside out/ that records what fleetgen wrote there.
const Index = ".fleetgen-index"

// IsGenerated reports whether generate wrote a folder.
func IsGenerated(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, Index))
	return err == nil
}
