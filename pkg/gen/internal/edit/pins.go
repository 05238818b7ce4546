package edit

import (
	"path"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// pinsDir holds files of one pin or hold each. Two branches that each add such a file cannot conflict.
const pinsDir = "regions/images"

// PinFile returns the file of its own for a pin or a hold, or "" for any other path.
func PinFile(p tree.Path) string {
	name := strings.ReplaceAll(strings.Join(p[1:], "."), "/", ".")
	switch p[0] {
	case "images":
		return pinsDir + "/" + name + ".yaml"
	case "holds":
		return pinsDir + "/" + name + "_hold.yaml"
	}
	return ""
}

func isPinFile(name string) bool { return path.Dir(name) == pinsDir }
