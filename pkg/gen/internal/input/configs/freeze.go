package configs

import (
	"os"

	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/tree"
)

// Freeze makes a revision of the input, with the files that its configs name now. It leaves out a pattern whose files
// cannot be read. Loading such a pattern goes to the disk again, and reports the mistake.
func Freeze(dir string, input *tree.Node) (*revision.Revision, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f := newFiles(root)
	return revision.Freeze(input, func(pattern string) map[string]string {
		contents, _ := f.readPattern(pattern)
		return contents
	}), nil
}
