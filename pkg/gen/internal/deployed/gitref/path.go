package gitref

import (
	"os"
	"path/filepath"
	"strings"
)

// IsRoot reports whether dir is the root of a git repository.
func IsRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// PathFromRoot returns the path from the root of the git repository around dir to dir,
// with forward slashes. It is empty at the root, and outside a repository.
func PathFromRoot(dir string) (path string, inGit bool) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", false
	}
	for ; !IsRoot(dir); dir = filepath.Dir(dir) {
		if filepath.Dir(dir) == dir {
			return "", false
		}
		path = filepath.Base(dir) + "/" + path
	}
	return strings.TrimSuffix(path, "/"), true
}
