package configs

import (
	"maps"
	"os"
	"slices"

	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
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
		contents, total := map[string]string{}, 0
		names, failure := f.match(pattern)
		for _, name := range names {
			if contents[name], failure = f.read(name); failure != nil {
				break
			}
			if total += len(contents[name]); total > 16*maxBytes {
				return nil
			}
		}
		if failure != nil {
			return nil
		}
		return contents
	}), nil
}

// source is where the files of a pattern come from: the disk, or a revision.
type source interface {
	match(pattern string) ([]string, *problem)
	read(name string) (string, *problem)
}

// frozenFiles has the content of each file that a pattern matched when a revision was made.
type frozenFiles map[string]string

func (f frozenFiles) match(string) ([]string, *problem)   { return slices.Sorted(maps.Keys(f)), nil }
func (f frozenFiles) read(name string) (string, *problem) { return f[name], nil }

// sourceOf returns the revision for a pattern of the shared and environment layers. A region's own patterns are live.
func (f *files) sourceOf(config *model.Config, pattern *tree.Node) source {
	if frozen, found := config.Revision.Matches(pattern.Text); found && model.LayerOf(pattern) < model.RegionLayer {
		return frozenFiles(frozen)
	}
	return f
}
