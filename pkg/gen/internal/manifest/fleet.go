package manifest

import (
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

// SizesFleet reports whether an object is a Fleet that serves players, or an autoscaler of one.
func SizesFleet(o *Object) bool {
	return o.Kind == "Fleet" && o.RunsServers() && !o.IsTrial() || o.Kind == "FleetAutoscaler"
}
