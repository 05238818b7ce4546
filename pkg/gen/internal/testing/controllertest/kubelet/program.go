//go:build (controllers || containers) && linux

package kubelet

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/testing/controllertest/sandbox"
)

// messageLimit is how much of its log Kubernetes keeps in a failed container's status.
const messageLimit = 2048

// program returns the path of the real program that the container's image holds, or "" if the image is simulated.
func (c *container) program() string {
	repository, _, _ := strings.Cut(path.Base(c.Image), ":")
	repository, _, _ = strings.Cut(repository, "@")
	return c.pod.kubelet.programs[repository]
}

// commandLine takes the program as the image's entry point.
func (c *container) commandLine() []string {
	line := slices.Concat(c.Command, c.Args)
	if len(c.Command) == 0 {
		line = slices.Insert(line, 0, c.program())
	}
	for i, word := range line {
		line[i] = c.expand(word)
	}
	return line
}

// runProgram runs a command in the pod's root. Like the real images, that holds one program and no shell.
func (c *container) runProgram(ctx context.Context, line []string) corev1.ContainerStateTerminated {
	notStarted := func(err error) corev1.ContainerStateTerminated {
		return corev1.ContainerStateTerminated{ExitCode: 128, Message: err.Error()}
	}
	if path.Base(line[0]) != path.Base(c.program()) {
		return notStarted(fmt.Errorf("the image has no program %s", line[0]))
	}
	if c.StartupProbe != nil || c.LivenessProbe != nil || c.Lifecycle != nil && c.Lifecycle.PostStart != nil {
		return notStarted(fmt.Errorf("the stand-in kubelet runs no probe or postStart hook for %s", c.Image))
	}
	log, err := os.OpenFile(c.pod.root+"_"+c.Name+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return notStarted(err)
	}
	defer log.Close()
	fmt.Fprintln(log, time.Now().Format(time.TimeOnly), "$", path.Base(line[0]), strings.Join(line[1:], " "))

	var output bytes.Buffer
	cmd := sandbox.InRoot(c.pod.root, c.program(), line[1:]...)
	cmd.Stdout = io.MultiWriter(log, &output)
	cmd.Stderr = cmd.Stdout
	for name, value := range c.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if err := cmd.Start(); err != nil {
		return notStarted(err)
	}
	defer context.AfterFunc(ctx, func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		time.AfterFunc(c.gracePeriod(), func() { _ = cmd.Process.Kill() })
	})()
	_ = cmd.Wait() // the exit status tells how it ended

	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	end := corev1.ContainerStateTerminated{ExitCode: int32(status.ExitStatus())}
	if status.Signaled() {
		end.ExitCode = 128 + int32(status.Signal())
	}
	if end.ExitCode != 0 && c.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		end.Message = output.String()[max(0, output.Len()-messageLimit):]
	}
	return end
}
