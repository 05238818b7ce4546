package apiserver

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// Programs are the paths of the two servers.
type Programs struct{ Etcd, APIServer string }

// FindPrograms looks in assets, the value of KUBEBUILDER_ASSETS.
func FindPrograms(assets string) (Programs, error) {
	const remedy = "point it at a folder with etcd and kube-apiserver, " +
		"such as the one that `setup-envtest use -p path` prints"
	if assets == "" {
		return Programs{}, errors.New("KUBEBUILDER_ASSETS is not set: " + remedy)
	}
	assets, err := filepath.Abs(assets)
	if err != nil {
		return Programs{}, err
	}
	programs := Programs{Etcd: filepath.Join(assets, "etcd"), APIServer: filepath.Join(assets, "kube-apiserver")}
	for _, path := range []string{programs.Etcd, programs.APIServer} {
		if _, err := exec.LookPath(path); err != nil {
			return Programs{}, fmt.Errorf("KUBEBUILDER_ASSETS (%s) has no program %s: %s", assets, filepath.Base(path), remedy)
		}
	}
	return programs, nil
}

// process is one of the two servers.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// startProcess logs to a file and not a pipe, so that a kept server can outlive fleetgen.
func startProcess(log *os.File, path string, args ...string) (*process, error) {
	p := &process{cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = log, log, OwnProcessGroup()
	// etcd takes settings from ETCD_* variables, and refuses one that a flag also gives.
	p.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // the log says why it ended
		close(p.exited)
	}()
	return p, nil
}

// waitUntil polls until ready returns nil. It gives up at once if the process ends.
func (p *process) waitUntil(ready func() error) error {
	name := filepath.Base(p.cmd.Path)
	deadline := time.After(startTimeout)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("%s ended with %s", name, p.cmd.ProcessState)
		case <-deadline:
			return fmt.Errorf("%s was not ready after %s: %w", name, startTimeout, err)
		case <-time.After(pollInterval):
		}
	}
}

// stop kills the process, since its data is thrown away. A nil process was never started.
func (p *process) stop() {
	if p != nil {
		_ = p.cmd.Process.Kill() // fails only if it has ended already
		<-p.exited
	}
}

// freePorts returns n different ports that nothing on loopback listens on.
func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
