package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// TrialName is the name of a fleet's trial server.
func TrialName(fleet string) string { return Suffixed(fleet, "-trial") }

// Suffixed appends a suffix to a name, shortening the name by a hash where the whole would not fit in a label.
func Suffixed(name, suffix string) string {
	if room := validation.LabelValueMaxLength - len(suffix); len(name) > room {
		sum := sha256.Sum256([]byte(name))
		name = strings.TrimRight(name[:room-7], ".-") + "-" + hex.EncodeToString(sum[:3])
	}
	return name + suffix
}
