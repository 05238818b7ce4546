package guard

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

// Schedules is the set of deployed autoscalers that have schedules.
type Schedules map[[2]string]bool

// SchedulesOf collects them by server and digest. The digest covers the name and the namespace.
func SchedulesOf(deployed []manifest.Inventory) Schedules {
	schedules := Schedules{}
	for _, w := range manifest.WorkloadsOf(deployed) {
		if w.Schedules != "" {
			schedules[[2]string{w.ID().Server, w.Schedules}] = true
		}
	}
	return schedules
}

// Excuse makes a warning of a finding about an ended schedule, if the server has its autoscaler already.
// Agones refuses such an autoscaler only when it is created or changed.
func (s Schedules) Excuse(f *diag.Finding, server string, objects []*manifest.Object) {
	i := slices.IndexFunc(objects, func(o *manifest.Object) bool { return o.String() == f.Object })
	if i >= 0 && s[[2]string{manifest.CanonicalServer(server), manifest.AutoscalerDigest(objects[i])}] {
		f.Severity = diag.Warning
	}
}
