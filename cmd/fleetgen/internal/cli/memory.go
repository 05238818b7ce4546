package cli

import (
	"os"
	"runtime/debug"
)

// TuneCollector suits Go's garbage collector to a short run that allocates a lot
// and keeps little: it collects seldom, until the heap is large. GOGC and GOMEMLIMIT still win.
func TuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(360 << 20)
	}
}
