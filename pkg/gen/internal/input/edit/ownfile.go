package edit

import (
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// Two branches that add lines at the same place conflict. Two that each add a file do not.
const (
	// pinsDir holds files of one pin or hold each.
	pinsDir = "regions/images"
	// stateSuffix ends the name of a file that holds the state of one fleet in one region or cluster.
	stateSuffix = ".state.cue"
)

// OwnFile returns a file for nothing but the new value at a path of the input. That is for a pin, a hold, and the
// state of a fleet that the region or cluster has no entry for. For any other path it returns "".
func OwnFile(input *tree.Node, p tree.Path) string {
	name := strings.ReplaceAll(strings.Join(p[1:], "."), "/", ".")
	switch {
	case p[0] == "images":
		return pinsDir + "/" + name + ".yaml"
	case p[0] == "holds":
		return pinsDir + "/" + name + "_hold.yaml"
	case p[0] == "regions" && slices.Contains(p, "fleets") && input.Get(p[:len(p)-1]...) == nil:
		return "regions/" + strings.TrimSuffix(name, ".state") + stateSuffix
	}
	return ""
}

// IsPin reports whether a path is that of a pin or a hold, or of a group of them.
func IsPin(p tree.Path) bool { return p[0] == "images" || p[0] == "holds" }

func isPinFile(name string) bool { return path.Dir(name) == pinsDir }

func isOwnFile(name string) bool { return isPinFile(name) || strings.HasSuffix(name, stateSuffix) }
