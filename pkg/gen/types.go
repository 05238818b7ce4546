package gen

import (
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/manifest"
)

// These types are part of the commands' options and results, so callers outside pkg/gen need a name for them.
type (
	// Platform is what is known about the cluster that objects will be applied to.
	Platform = manifest.Platform
	// PortRange is an inclusive range of host ports.
	PortRange = manifest.PortRange
	// Drift is one file of out/ that is not what the input generates.
	Drift = outdir.Drift
	// Status is how such a file differs.
	Status = outdir.Status
)

// DefaultAgonesVersion applies where neither a project nor a flag names a version.
const DefaultAgonesVersion = manifest.DefaultAgonesVersion

// The ways in which a file can differ.
const (
	Changed = outdir.Changed
	Missing = outdir.Missing
	Stale   = outdir.Stale
	Stray   = outdir.Stray
)
