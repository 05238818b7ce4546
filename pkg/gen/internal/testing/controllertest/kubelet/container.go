//go:build (controllers || containers) && linux

package kubelet

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type container struct {
	corev1.Container
	pod    *pod
	isInit bool
	status corev1.ContainerStatus
	env    map[string]string
	// started is closed when the container first runs.
	started     chan struct{}
	markStarted func()
}

func newContainer(p *pod, spec corev1.Container, isInit bool) *container {
	c := &container{Container: spec, pod: p, isInit: isInit, started: make(chan struct{})}
	c.markStarted = sync.OnceFunc(func() { close(c.started) })
	c.status = corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, State: waiting("ContainerCreating", "")}
	if len(p.Spec.InitContainers) > 0 {
		c.status.State = waiting("PodInitializing", "")
	}
	return c
}

func (c *container) isSidecar() bool {
	return c.isInit && c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

func (c *container) neverRan() bool { return c.status.ContainerID == "" }

// run runs the container, and again as its restart policy says. It reports whether the last run succeeded.
// A sidecar is given othersEnded, and gets no signal to stop before that is closed.
func (c *container) run(ctx context.Context, othersEnded <-chan struct{}) bool {
	if !c.pod.waitFor(ctx, c, "ImagePullBackOff", c.pull) ||
		!c.pod.waitFor(ctx, c, "CreateContainerConfigError", c.readEnvironment) {
		return false
	}
	// As in Kubernetes, the first restart is at once, and later ones wait from ten seconds up to five minutes.
	for pause := time.Duration(0); ; pause = min(max(2*pause, 10*time.Second), 5*time.Minute) {
		succeeded := c.runOnce(ctx, othersEnded)
		if ctx.Err() != nil || !c.restartsAfter(succeeded) {
			return succeeded
		}
		if !c.backOff(ctx, pause) {
			return false
		}
	}
}

// backOff waits before a restart, and returns false if the pod is stopped first. A real kubelet shows the container
// as terminated for the first ten seconds or so, and a sidecar that holds its pod back for the whole pause.
func (c *container) backOff(ctx context.Context, pause time.Duration) bool {
	const unnoticed = 10 * time.Second
	if !sleep(ctx, min(pause, unnoticed)) {
		return false
	}
	if pause > unnoticed {
		c.pod.update(func() {
			if !c.isSidecar() || c.pod.Status.Phase != corev1.PodPending {
				c.status.LastTerminationState, c.status.State = c.status.State, waiting("CrashLoopBackOff", "")
			}
		})
	}
	return sleep(ctx, pause-unnoticed)
}

func (c *container) restartsAfter(succeeded bool) bool {
	policy := c.pod.Spec.RestartPolicy
	if c.isSidecar() || policy == corev1.RestartPolicyAlways && !c.isInit {
		return true
	}
	return !succeeded && policy != corev1.RestartPolicyNever
}

func (c *container) runOnce(ctx context.Context, othersEnded <-chan struct{}) bool {
	start := metav1.Now()
	c.pod.update(func() {
		if !c.neverRan() {
			c.status.RestartCount++
		}
		if c.status.State.Terminated != nil {
			c.status.LastTerminationState = c.status.State
		}
		c.status.ContainerID = fmt.Sprintf("standin://%s-%s-%d", c.pod.UID, c.Name, c.status.RestartCount)
		c.status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: start}}
		c.status.Started, c.status.Ready = new(true), c.passesProbes()
	})
	c.markStarted()

	untilSignal, signal := context.WithCancel(context.Background())
	defer signal()
	var stopping sync.WaitGroup
	stopping.Add(1)
	cancelStop := context.AfterFunc(ctx, func() {
		defer stopping.Done()
		c.stop(untilSignal, othersEnded)
		signal()
	})
	end := c.execute(untilSignal)
	signal()
	if !cancelStop() {
		stopping.Wait()
	}

	end.StartedAt, end.FinishedAt, end.Reason = start, metav1.Now(), "Completed"
	if end.ExitCode != 0 {
		end.Reason = "Error"
	}
	c.pod.update(func() {
		c.status.State = corev1.ContainerState{Terminated: &end}
		c.status.Started, c.status.Ready = new(false), false
	})
	return end.ExitCode == 0
}

// stop does what comes before a container's SIGTERM, within the grace period. It ends early if the container exits.
func (c *container) stop(whileRunning context.Context, othersEnded <-chan struct{}) {
	ctx, cancel := context.WithTimeout(whileRunning, c.gracePeriod())
	defer cancel()
	if c.Lifecycle != nil && c.Lifecycle.PreStop != nil {
		hook := c.Lifecycle.PreStop
		if hook.Sleep != nil {
			sleep(ctx, time.Duration(hook.Sleep.Seconds)*time.Second)
		} else if hook.Exec != nil && c.program() != "" {
			c.runProgram(ctx, hook.Exec.Command)
		}
	}
	if othersEnded != nil {
		select {
		case <-othersEnded:
		case <-ctx.Done():
		}
	}
}

func (c *container) gracePeriod() time.Duration {
	return time.Duration(*c.pod.Spec.TerminationGracePeriodSeconds) * time.Second
}
