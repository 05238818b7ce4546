package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The hooks' accounts. Only a drain with force runs as one that can delete a server.
const (
	VerifyAccount      = "fleetgen-verify"
	GentleDrainAccount = "fleetgen-drain"
	ForcedDrainAccount = "fleetgen-drain-force"
)

// TrialSuffix follows a fleet's name in the names of its trial's ConfigMap and server.
const TrialSuffix = "-trial"

// TrialName is the name of the ConfigMap that holds a fleet's TrialPlan.
func TrialName(fleet string) string { return Suffixed(fleet, TrialSuffix) }

// Suffixed appends a suffix to a name, shortening the name by a hash where the whole would not fit in a label.
func Suffixed(name, suffix string) string {
	if room := validation.LabelValueMaxLength - len(suffix); len(name) > room {
		sum := sha256.Sum256([]byte(name))
		name = strings.TrimRight(name[:room-7], ".-") + "-" + hex.EncodeToString(sum[:3])
	}
	return name + suffix
}
