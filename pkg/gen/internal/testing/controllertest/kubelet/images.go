//go:build (controllers || containers) && linux

package kubelet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
)

// A simulated image is healthy, unless its name ends in one of these, as in "server:2-crashes".
const (
	crashes        = "-crashes"          // exits with an error as it starts
	crashesInFleet = "-crashes-in-fleet" // the same, except in a pod that has "-trial" in its name
	crashesInMatch = "-crashes-in-match" // is healthy until its server is Allocated, and then exits with an error
	crashesLate    = "-crashes-late"     // calls Ready, and exits with an error lateCrash later
	exits          = "-exits"            // calls Ready, and exits 0 a few seconds later
	noPings        = "-no-pings"         // calls Ready, and is marked Unhealthy as under the default health settings
	neverReady     = "-never-ready"      // keeps running, and neither calls the SDK's Ready nor passes a probe
	slow           = "-slow"             // takes SlowBoot to call Ready
	missing        = "-missing"          // cannot be pulled
)

const (
	boot = time.Second
	// Crashes come at multiples of crashInterval on the clock, so the servers of a bad build crash together, which is
	// the worst case for a rolling update. It also limits how fast Agones replaces them, which takes much processor time.
	crashInterval = 5 * time.Second
	lateCrash     = 20 * time.Second
	// SlowBoot is how long a game takes to start if its image's name ends in "-slow".
	SlowBoot = 15 * time.Second
)

func (c *container) is(behaviour string) bool { return strings.HasSuffix(c.Image, behaviour) }

func (c *container) crashes() bool {
	return c.is(crashes) || c.is(crashesInFleet) && !strings.Contains(c.pod.Name, "-trial")
}

func (c *container) passesProbes() bool { return !c.crashes() && !c.is(neverReady) }

func (c *container) pull() error {
	if c.is(missing) {
		return errors.New("the registry has no image " + c.Image)
	}
	return nil
}

// execute is the container's process. The end of ctx is its SIGTERM.
func (c *container) execute(ctx context.Context) corev1.ContainerStateTerminated {
	if c.program() != "" {
		return c.runProgram(ctx, c.commandLine())
	}
	// This kubelet serves no logs, so a crash leaves its last words in the container's status.
	crash := corev1.ContainerStateTerminated{ExitCode: 1, Message: "panic: simulated crash"}
	delay := boot
	if c.is(slow) {
		delay = SlowBoot
	} else if c.crashes() {
		delay = time.Until(time.Now().Add(boot + crashInterval).Truncate(crashInterval))
	}
	booted := sleep(ctx, delay)
	runsToCompletion := !c.isSidecar() && (c.isInit || c.pod.Labels["job-name"] != "")
	switch {
	case !booted || c.is(neverReady):
	case c.crashes():
		return crash
	case c.Name == c.pod.Annotations["agones.dev/container"]:
		for c.setState("Scheduled", "RequestReady") != nil && sleep(ctx, time.Second) {
			continue
		}
		switch {
		case c.is(crashesLate) && sleep(ctx, lateCrash):
			return crash
		case c.is(exits) && sleep(ctx, crashInterval):
			return corev1.ContainerStateTerminated{}
		case c.is(noPings) && sleep(ctx, lateCrash):
			_ = c.setState("Ready", "Unhealthy") // The server may be gone.
		}
		for c.is(crashesInMatch) && sleep(ctx, 2*time.Second) {
			server, _ := c.pod.kubelet.client.GameServers.Get(c.pod.Namespace, c.pod.Name)
			if server.Status.State == "Allocated" {
				return corev1.ContainerStateTerminated{ExitCode: 1, Message: "panic: a player joined"}
			}
		}
	case runsToCompletion:
		return corev1.ContainerStateTerminated{}
	}
	<-ctx.Done()
	return corev1.ContainerStateTerminated{ExitCode: 143}
}

// setState changes the server's state as Agones's SDK sidecar would, with the rights of the pod's account.
func (c *container) setState(from, to string) error {
	config := rest.CopyConfig(c.pod.kubelet.client.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + c.pod.Namespace + ":" + c.pod.Spec.ServiceAccountName
	sdk, err := k8s.New(config)
	if err != nil {
		return err
	}
	return sdk.GameServers.Patch(c.pod.Namespace, c.pod.Name, types.JSONPatchType, json.RawMessage(fmt.Sprintf(`[
		{"op": "test", "path": "/status/state", "value": %q},
		{"op": "replace", "path": "/status/state", "value": %q}]`, from, to)))
}
