//go:build containers && linux

package containertest

import (
	"net"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest"
)

// importHookImage builds the hook image as `make hook-image` does, and takes it to the node through a registry.
func importHookImage(t *testing.T) {
	const address, repository = "127.0.0.1:5000", "127.0.0.1:5000/fleetgen"
	registry := exec.CommandContext(t.Context(), "registry", address)
	must(t, registry.Start())
	for range 100 {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	Run(t, "hook-image", "-source=../../../../..", "-arch="+runtime.GOARCH, "-repo="+repository, "-tag=1")
	Run(t, "ctr", "--namespace=k8s.io", "images", "pull", "--plain-http", repository+":1")
	Run(t, "ctr", "--namespace=k8s.io", "images", "tag", repository+":1", controllertest.HookImage)
}
