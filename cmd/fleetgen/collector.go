package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is more than a project of a few dozen regions allocates in all.
	firstCollection = 128 << 20
	// softLimit is the size near which collections become frequent.
	softLimit = 420 << 20
)

// tuneCollector suits Go's garbage collector to a short run that allocates a lot and keeps little.
// GOGC and GOMEMLIMIT still win.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// Nothing refers to this object, so the first collection runs its cleanup.
	runtime.AddCleanup(new(*int), func(struct{}) {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(softLimit)
	}, struct{}{})
}
