package diff

import (
	"fmt"
	"strings"

	"fleetgen/pkg/gen/manifest"
)

// Handover gives the commands, for each cluster, after which replicas can leave git without the count being unset.
func Handover(w manifest.Workload) string {
	target := fmt.Sprintf("-n %s %s/%s", w.Namespace, strings.ToLower(w.Kind), w.Name)
	return "to hand over, before the commit, on each cluster:\n" +
		"  kubectl apply edit-last-applied " + target + "   # delete replicas from the last-applied annotation"
}
