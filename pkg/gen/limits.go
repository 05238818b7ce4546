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

var ruleLimit = diag.Rule{
	ID: "limit", Severity: diag.Error,
	Purpose: "Input stays within the limits on size, evaluation time and memory.",
	Remedy:  "look for a runaway loop or a file that does not belong, or raise the limit",
}

// LimitError is input past a limit. It is the input's fault, so it is reported as a finding.
type LimitError struct{ File, What, Flag string }

func (e *LimitError) Error() string { return e.File + ": " + e.What }

// Finding returns the refusal as a finding.
func (e *LimitError) Finding() diag.Finding {
	finding := ruleLimit.At(diag.Pos{File: e.File}, "", e.What)
	if e.Flag != "" {
		finding.Remedy += " with " + e.Flag
	}
	return finding
}

// Go ends the process with a stack trace when one stack nears 1 GB, so the watch steps in well before.
const stackLimit = 128 << 20

// watch runs an evaluation, and gives up on it when it passes a limit. CUE cannot
// be cancelled, so the work goes on until the process ends, which should be at once.
func (l Limits) watch(evaluate func()) *LimitError {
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
			return &LimitError{File: inputDir, What: fmt.Sprintf("evaluation took longer than %s", l.Time), Flag: "--max-time"}
		case <-tick.C:
			metrics.Read(samples)
			if samples[1].Value.Uint64() > stackLimit {
				return &LimitError{File: inputDir, What: "the input nests or recurses too deeply to evaluate"}
			}
			if samples[0].Value.Uint64()>>20 > uint64(max(l.MemoryMiB, 0)) {
				return &LimitError{File: inputDir, What: fmt.Sprintf("evaluation took more than %d MiB of memory", l.MemoryMiB), Flag: "--max-memory"}
			}
		}
	}
}
