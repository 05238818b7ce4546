package guard

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

// EndedSchedule is a finding about a schedule that is over, and the autoscaler that has the schedule.
type EndedSchedule struct {
	finding    diag.Finding
	autoscaler autoscalerID
}

// autoscalerID identifies one version of an autoscaler. The digest covers the name and the namespace.
type autoscalerID struct{ server, digest string }

// NewEndedSchedule finds the autoscaler of a finding among its cluster's objects.
func NewEndedSchedule(f diag.Finding, region, server string, objects []*manifest.Object) EndedSchedule {
	f.Regions = []string{region}
	ended := EndedSchedule{finding: f}
	if i := slices.IndexFunc(objects, func(o *manifest.Object) bool { return o.String() == f.Object }); i >= 0 {
		ended.autoscaler = autoscalerID{manifest.CanonicalServer(server), manifest.AutoscalerDigest(objects[i])}
	}
	return ended
}

// JudgeEndedSchedules returns the findings, as warnings where the cluster has the autoscaler already.
// Agones refuses an ended schedule only when its autoscaler is created or changed.
func JudgeEndedSchedules(ended []EndedSchedule, deployed []manifest.Inventory) (findings diag.Findings) {
	running := map[autoscalerID]bool{}
	for _, w := range manifest.WorkloadsOf(deployed) {
		running[autoscalerID{w.ID().Server, w.Schedules}] = w.Schedules != ""
	}
	for _, e := range ended {
		if running[e.autoscaler] {
			e.finding.Severity = diag.Warning
		}
		findings = append(findings, e.finding)
	}
	return findings
}
