//go:build (controllers || containers) && linux

// Package controlplane runs Kubernetes, Agones and Argo CD as ordinary processes, on fixed loopback ports.
// Use it only after sandbox.StartLoopback has succeeded. It stops nothing: the programs end with the sandbox.
package controlplane

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// startTimeout is generous, because the machine may be busy.
const startTimeout = 3 * time.Minute

// Programs has the path of each program that the suite runs, by name.
type Programs map[string]string

// FindPrograms looks in CONTROLLERS_DIR for the programs of Agones and Argo CD, and on PATH for the others.
func FindPrograms(realNode bool) (Programs, error) {
	const remedy = "point it at a folder with Agones's `controller` and `extensions` and Argo CD's `argocd`, " +
		"built from their source; see docs/architecture.md"
	dir := os.Getenv("CONTROLLERS_DIR")
	if dir == "" {
		return nil, errors.New("CONTROLLERS_DIR is not set: " + remedy)
	}
	programs := Programs{}
	for _, name := range []string{"controller", "extensions", "argocd"} {
		path, err := exec.LookPath(dir + "/" + name)
		if err != nil {
			return nil, fmt.Errorf("CONTROLLERS_DIR (%s) has no program %s: %s", dir, name, remedy)
		}
		programs[name] = path
	}
	names := "fleetgen git kubectl kustomize redis-server etcd kube-apiserver kube-scheduler kube-controller-manager"
	if realNode {
		names += " kubelet kube-proxy kubeadm helm containerd ctr runc iptables ip unshare"
	}
	for _, name := range strings.Fields(names) {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("%s is not on PATH; see docs/architecture.md for what the suite needs", name)
		}
		programs[name] = path
	}
	return programs, nil
}

// Environment is all that a program gets of the environment. It leaves out the user's kubeconfig, git settings,
// credentials and proxies.
func Environment(home string, more ...string) []string {
	return append([]string{
		"HOME=" + home, "TMPDIR=" + home, "PATH=" + home + ":" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GOGC=400", // spend memory to save processor time
	}, more...)
}

// server is a program that must keep running.
type server struct {
	name string
	cmd  *exec.Cmd
	env  []string
	// port is one that the server opens when it has started, or 0.
	port int
}

// start runs the servers, each with a log in dir, and waits for their ports. If one exits, so does the suite.
func start(dir string, servers ...server) error {
	for _, s := range servers {
		log, err := os.Create(filepath.Join(dir, s.name+".log"))
		if err != nil {
			return err
		}
		s.cmd.Dir, s.cmd.Env, s.cmd.Stdout, s.cmd.Stderr = dir, Environment(dir, s.env...), log, log
		// Linux shares a busy processor between sessions, so each server gets one of its own, as a daemon would.
		s.cmd.SysProcAttr = cmp.Or(s.cmd.SysProcAttr, &syscall.SysProcAttr{})
		s.cmd.SysProcAttr.Setsid = true
		if err := s.cmd.Start(); err != nil {
			return fmt.Errorf("start %s: %w", s.name, err)
		}
		go func() {
			fmt.Fprintf(os.Stderr, "%s has exited (%v); see %s\n", s.name, s.cmd.Wait(), log.Name())
			os.Exit(1)
		}()
	}
	for _, s := range servers {
		if s.port == 0 {
			continue
		}
		if err := retry(func() error { return dial(s.port) }); err != nil {
			return fmt.Errorf("%s did not start: %w", s.name, err)
		}
	}
	return nil
}

func dial(port int) error {
	connection, err := net.Dial("tcp", loopback(port))
	if err != nil {
		return err
	}
	return connection.Close()
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

func retry(attempt func() error) error {
	deadline := time.Now().Add(startTimeout)
	for {
		err := attempt()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(500 * time.Millisecond)
	}
}

// steps runs each function in turn, and stops at the first error.
func steps(all ...func() error) error {
	for _, step := range all {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
