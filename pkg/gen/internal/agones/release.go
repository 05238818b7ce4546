package agones

import (
	"fmt"
	"strconv"
	"strings"
)

// The minor numbers of the oldest and newest 1.x releases that fleetgen knows.
const (
	OldestMinor = 49
	NewestMinor = 60
)

// Feature gates that change what a manifest may say, or what pod it gives.
const (
	CountsAndLists                   = "CountsAndLists"
	PlayerTracking                   = "PlayerTracking"
	PortPolicyNone                   = "PortPolicyNone"
	PortRanges                       = "PortRanges"
	ScheduledAutoscaler              = "ScheduledAutoscaler"
	WasmAutoscaler                   = "WasmAutoscaler"
	SidecarContainers                = "SidecarContainers"
	AutopilotPassthroughPort         = "AutopilotPassthroughPort"
	GKEAutopilotExtendedDurationPods = "GKEAutopilotExtendedDurationPods"
)

// Minor returns the 59 of "1.59", "1.59.0" or "v1.59.0". Kubernetes versions have the same form.
func Minor(version string) (minor int, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	text, patch, patched := strings.Cut(rest, ".")
	minor, err := strconv.Atoi(text)
	return minor, ok && err == nil && minor >= 0 && (!patched || patch != "" && '0' <= patch[0] && patch[0] <= '9')
}

// CheckedAs returns the release whose rules fleetgen applies to a version. It is the version itself,
// or the newest known release for a version that is newer.
func CheckedAs(version string) string {
	if minor, ok := Minor(version); ok && minor > NewestMinor {
		return fmt.Sprintf("1.%d", NewestMinor)
	}
	return version
}

func knownMinor(version string) (int, bool) {
	minor, ok := Minor(version)
	return minor, ok && OldestMinor <= minor && minor <= NewestMinor
}

// SupportedKubernetes returns the Kubernetes versions, such as "1.34", that a release supports, oldest first.
func SupportedKubernetes(agonesVersion string) (minors []string, known bool) {
	minor, known := knownMinor(agonesVersion)
	if !known {
		return nil, false
	}
	oldest := PodSchema(minor) - 1
	for i := range 3 {
		minors = append(minors, fmt.Sprintf("1.%d", oldest+i))
	}
	return minors, true
}

// ChartVersion returns the exact version of the chart to install. Helm and Argo CD would read "1.59" as a range.
func ChartVersion(agonesVersion string) string {
	version := strings.TrimPrefix(agonesVersion, "v")
	switch {
	case strings.Count(version, ".") == 2:
		return version
	case version == "1.52":
		return "1.52.2" // the only known release that had patches
	}
	return version + ".0"
}

// Gate is a feature gate as one release has it.
type Gate struct {
	// On is the default.
	On bool
	// Stable marks a gate that is still accepted but no longer read: the feature is always on.
	Stable bool
}

// Gates are the feature gates of one release, by name.
type Gates map[string]Gate

// Enabled reports whether a feature is on, in an installation that sets some gates.
func (g Gates) Enabled(name string, settings map[string]bool) bool {
	gate, known := g[name]
	if on, set := settings[name]; set && known && !gate.Stable {
		return on
	}
	return gate.On
}

// FeatureGates returns every gate that a release accepts. Agones does not start with any other.
// For a release that is not known, it returns the gates of the nearest one that is.
func FeatureGates(agonesVersion string) (gates Gates, known bool) {
	minor, known := knownMinor(agonesVersion)
	minor = min(max(minor, OldestMinor), NewestMinor)
	const always, never = OldestMinor, NewestMinor + 1
	gates = Gates{}
	for _, g := range []struct {
		name              string
		added, on, stable int
	}{
		{AutopilotPassthroughPort, always, always, 54},
		{CountsAndLists, always, always, never},
		{"DisableResyncOnSDKServer", always, always, always},
		{"Example", always, never, never},
		{"FleetAutoscaleRequestMetaData", always, 55, never},
		{GKEAutopilotExtendedDurationPods, always, always, never},
		{"PlayerAllocationFilter", always, never, never},
		{PlayerTracking, always, never, never},
		{PortPolicyNone, always, always, 60},
		{PortRanges, always, always, 59},
		{"ProcessorAllocator", 51, never, never},
		{RollingUpdateFix, always, 50, 59},
		{ScheduledAutoscaler, always, 51, never},
		{SidecarContainers, always, 56, never},
		{WasmAutoscaler, 52, never, never},
	} {
		if minor >= g.added {
			gates[g.name] = Gate{On: minor >= g.on, Stable: minor >= g.stable}
		}
	}
	return gates, known
}

// PodSchema returns the minor number of the Kubernetes version whose pod fields a release's CRDs have.
func PodSchema(agonesMinor int) int { return steps(31, agonesMinor, 50, 54, 57, 60) }

// steps adds one to first for each of the releases that minor has reached.
func steps(first, minor int, releases ...int) int {
	for _, release := range releases {
		if minor >= release {
			first++
		}
	}
	return first
}
