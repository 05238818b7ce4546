package gen

import (
	"fmt"
	"runtime/metrics"
	"time"

	"fleetgen/pkg/gen/diag"
)

// Limits bound what one run may read and spend.
type Limits struct {
	// InputMiB bounds the size of all input files together.
	InputMiB int64
	// Depth bounds how deeply input nests.
	Depth int
	// Time and MemoryMiB bound the evaluation of CUE.
	Time      time.Duration
	MemoryMiB int64
}

// DefaultLimits are many times what a thousand regions need.
func DefaultLimits() Limits {
	return Limits{InputMiB: 64, Depth: 100, Time: 20 * time.Second, MemoryMiB: 1024}
}

// Go ends the process with a stack trace when one stack nears 1 GB, so the watch steps in well before.
const stackLimit = 128 << 20

// watch runs an evaluation, and gives up on it when it passes a limit. CUE cannot
// be cancelled, so the work goes on until the process ends, which should be at once.
func (l Limits) watch(evaluate func()) *diag.LimitError {
	done := make(chan struct{})
	go func() {
		defer close(done)
		evaluate()
	}()
	deadline, tick := time.After(l.Time), time.NewTicker(10*time.Millisecond)
	defer tick.Stop()
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for {
		select {
		case <-done:
			return nil
		case <-deadline:
			return &diag.LimitError{
				File: InputDir, What: fmt.Sprintf("evaluation took longer than %s", l.Time), Flag: "--max-time",
			}
		case <-tick.C:
			metrics.Read(samples)
			if samples[1].Value.Uint64() > stackLimit {
				return &diag.LimitError{File: InputDir, What: "the input nests or recurses too deeply to evaluate"}
			}
			if samples[0].Value.Uint64()>>20 > uint64(max(l.MemoryMiB, 0)) {
				return &diag.LimitError{
					File: InputDir, What: fmt.Sprintf("evaluation took more than %d MiB of memory", l.MemoryMiB), Flag: "--max-memory",
				}
			}
		}
	}
}
