package outdir

import (
	"os"
	"path/filepath"
)

// IsGenerated reports whether generate wrote a folder.
func IsGenerated(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, indexName))
	return err == nil
}
