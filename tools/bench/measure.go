//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// workload is one tool's input, as tools/bench/workload.py writes it.
type workload struct {
	tool            string
	regions, fleets int
	// setup is a shell script that runs once in the new folder.
	setup string
}

// job is one command on one workload.
type job struct {
	name string
	workload
	// before is a shell script that runs before each run of command, and is not timed.
	before, command string
	// exitCode is the one that the command must give.
	exitCode int
	// once is true for a job that is there only for its memory.
	once bool

	times   []time.Duration
	peakMiB float64
}

func (j *job) seconds() float64 {
	return slices.Sorted(slices.Values(j.times))[len(j.times)/2].Seconds()
}

type bench struct {
	dir     string
	jobs    []*job
	folders map[workload]string
}

func (b *bench) add(j job) *job {
	b.jobs = append(b.jobs, &j)
	return &j
}

// measure runs the jobs in turn, round after round, so that a change in the machine's load reaches all alike.
// The first round only warms up.
func (b *bench) measure(rounds int) error {
	for round := range rounds + 1 {
		for _, j := range b.jobs {
			if j.once && round != 1 {
				continue
			}
			dir, err := b.prepare(j)
			if err != nil {
				return err
			}
			start := time.Now()
			state, err := shell(dir, j.command)
			if state == nil || state.ExitCode() != j.exitCode {
				return errors.Join(fmt.Errorf("%s did not exit with %d", j.name, j.exitCode), err)
			}
			if round > 0 {
				j.times = append(j.times, time.Since(start))
				j.peakMiB = max(j.peakMiB, float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
			}
		}
	}
	return nil
}

// prepare writes a job's workload, unless an earlier job has, and gets it ready for one run.
func (b *bench) prepare(j *job) (string, error) {
	dir, written := b.folders[j.workload]
	if !written {
		dir = filepath.Join(b.dir, strconv.Itoa(len(b.folders)))
		b.folders[j.workload] = dir
		script := `python3 tools/bench/workload.py "$@"; cd "$4"; ` + j.setup
		if _, err := shell(".", script, j.tool, strconv.Itoa(j.regions), strconv.Itoa(j.fleets), dir); err != nil {
			return "", err
		}
	}
	_, err := shell(dir, j.before)
	return dir, err
}

func shell(dir, script string, args ...string) (*os.ProcessState, error) {
	cmd := exec.CommandContext(context.Background(), "sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.2000s", script, err, output)
	}
	return cmd.ProcessState, err
}
