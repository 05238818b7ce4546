package model

import "strings"

// The chain entries that `scale --for` adds. No schedule of a user's can have a dot in its name.
const (
	// ScalePrefix starts the id of each policy's changed copy, which applies until the change ends.
	ScalePrefix = "scale."
	// AfterScaleID is the autoscaler's own policy, from the time at which the change ends.
	AfterScaleID = "after.scale"
)

// ScheduleName returns the name of the schedule that a chain entry was made from, or FallbackID.
func ScheduleName(id string) string {
	if id == "" || id == AfterScaleID {
		return FallbackID
	}
	return strings.TrimPrefix(id, ScalePrefix)
}

// ScaleFile is the file that `scale` writes for a region, from the project's root.
func ScaleFile(region string) string { return "regions/" + region + ".scale.yaml" }
