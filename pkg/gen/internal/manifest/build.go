package manifest

import (
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// TemplateDigest identifies the servers that a Fleet makes. What does not decode never reaches a server, and is left
// out.
func TemplateDigest(fleet *tree.Node) string {
	var template agones.GameServerTemplateSpec
	tree.Decode(fleet.Get("spec", "template"), &template)
	return template.Digest()
}

// Pinned reports whether an image has a digest, or a tag other than latest.
func Pinned(image string) bool {
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return tag != "" && tag != "latest"
}
