//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// job is one command on one tool's workload.
type job struct {
	name, tool      string
	regions, fleets int
	command         string
	// fresh jobs start with no out/.
	fresh   bool
	times   []time.Duration
	peakMiB float64
}

func (j *job) seconds() float64 {
	return slices.Sorted(slices.Values(j.times))[len(j.times)/2].Seconds()
}

type bench struct {
	dir  string
	jobs []*job
}

func (b *bench) add(name, tool string, regions, fleets int, command string) *job {
	j := &job{name: name, tool: tool, regions: regions, fleets: fleets, command: command}
	b.jobs = append(b.jobs, j)
	return j
}

// measure runs the jobs in turn, round after round, so that a change in the
// machine's load reaches all alike. The first round only warms up.
func (b *bench) measure(rounds int) error {
	for round := range rounds + 1 {
		for _, j := range b.jobs {
			dir, err := b.prepare(j)
			if err != nil {
				return err
			}
			start := time.Now()
			state, err := shell(dir, j.command)
			if err != nil {
				return err
			}
			if round > 0 {
				j.times = append(j.times, time.Since(start))
				j.peakMiB = max(j.peakMiB, float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
			}
		}
	}
	return nil
}

// prepare writes a job's workload, unless an earlier job has.
func (b *bench) prepare(j *job) (dir string, err error) {
	dir = filepath.Join(b.dir, fmt.Sprintf("%s-%d-%d", j.tool, j.regions, j.fleets))
	if _, missing := os.Stat(dir); missing != nil {
		_, err = shell(".", `python3 tools/bench/workload.py "$@"`, j.tool, strconv.Itoa(j.regions), strconv.Itoa(j.fleets), dir)
	} else if j.fresh {
		err = os.RemoveAll(filepath.Join(dir, "out"))
	}
	return dir, err
}

func shell(dir, script string, args ...string) (*os.ProcessState, error) {
	cmd := exec.CommandContext(context.Background(), "sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2000s", script, err, output)
	}
	return cmd.ProcessState, nil
}
