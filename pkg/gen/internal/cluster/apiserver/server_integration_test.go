//go:build integration

package apiserver_test

import (
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

func TestServer(t *testing.T) {
	t.Setenv("USE_EXISTING_CLUSTER", "true")
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	server := apiservertest.Start(t, "Fleet")
	listFleets := func(kubeconfig string) (string, error) {
		out, err := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"),
			"--kubeconfig", kubeconfig, "--cache-dir", t.TempDir(), "get", "fleets").CombinedOutput()
		return string(out), err
	}

	if host, err := url.Parse(server.Config.Host); err != nil || !net.ParseIP(host.Hostname()).IsLoopback() {
		t.Errorf("the server is at %s, want loopback", server.Config.Host)
	}
	if out, err := listFleets(server.Kubeconfig); err != nil {
		t.Errorf("as the administrator: %v\n%s", err, out)
	}
	_, kubeconfig, err := server.ServiceAccount("games", "nobody")
	if err != nil {
		t.Fatal(err)
	}
	if out, _ := listFleets(kubeconfig); !strings.Contains(out, `"system:serviceaccount:games:nobody" cannot list`) {
		t.Errorf("an account with no role got: %s", out)
	}

	apiServer, etcd := server.PIDs()
	running := func(pid int) bool {
		process, err := os.FindProcess(pid)
		return err == nil && process.Signal(syscall.Signal(0)) == nil
	}
	if !running(apiServer) || !running(etcd) {
		t.Errorf("PIDs %d and %d are not both running", apiServer, etcd)
	}
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(server.Dir); err == nil || running(apiServer) || running(etcd) {
		t.Error("Stop left a process or its files behind")
	}
}
