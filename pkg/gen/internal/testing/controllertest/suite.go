//go:build (controllers || containers) && linux

// Package controllertest runs fleetgen's output under the real controllers of Kubernetes, Agones and Argo CD.
// Each test is one scenario, and all of them run side by side on one control plane. Run them with
// `make test-controllers`; docs/architecture.md says what is real and what is simulated.
package controllertest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
	"fleetgen/pkg/gen/internal/testing/controllertest/sandbox"
)

// The addresses that a scenario can give as a cluster's `server`.
const (
	// MainServer is the cluster that Argo CD runs on, and the default.
	MainServer = "https://127.0.0.1:6443"
	// SecondServer is another address of the same cluster. It passes for a second one, given its own namespace.
	SecondServer = "https://127.0.0.2:6443"
	// OldServer is a separate cluster. Scenario.UseOldAgones starts it.
	OldServer = "https://127.0.0.1:7443"
)

// dirVariable tells the copy of the suite that runs in the sandbox where to keep its files.
const dirVariable = "FLEETGEN_SUITE_DIR"

// Suite is what all scenarios share.
type Suite struct {
	// RealNode gives the main cluster a real kubelet and containerd, and no Agones. The containers suite sets it.
	RealNode bool

	programs     controlplane.Programs
	dir          string
	main, old    *cluster
	startOld     func() error
	applications *k8s.History[k8s.Application] // by repository
}

type cluster struct {
	controlplane.Cluster
	servers *k8s.History[agones.GameServer] // by namespace
}

// Run is TestMain. It runs the test program again in a sandbox, and there starts the controllers and then the tests.
func (s *Suite) Run(m *testing.M) int {
	sandbox.Launch()
	flag.Parse()
	if flag.Lookup("test.list").Value.String() != "" {
		return m.Run()
	}
	var err error
	if s.programs, err = controlplane.FindPrograms(s.RealNode); err != nil {
		return report(err)
	}
	if s.dir = os.Getenv(dirVariable); s.dir == "" {
		return report(s.runInSandbox())
	}
	if err := s.start(); err != nil {
		return report(err)
	}
	return m.Run()
}

func report(err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}

func (s *Suite) runInSandbox() error {
	dir, err := os.MkdirTemp("", "fleetgen-suite-")
	if err != nil {
		return err
	}
	fmt.Println("Projects and logs are in", dir)
	cmd := sandbox.Again()
	cmd.Env = append(os.Environ(), dirVariable+"="+dir)
	run := cmd.Run
	if s.RealNode {
		run = func() error { return sandbox.RunAsNode(cmd, dir) }
	}
	var failed *exec.ExitError
	if err := run(); errors.As(err, &failed) {
		return fmt.Errorf("the suite failed; its projects and logs are kept in %s", dir)
	} else if err != nil {
		return fmt.Errorf("start the sandbox, which needs root or unprivileged user namespaces: %w", err)
	}
	return os.RemoveAll(dir)
}

func (s *Suite) start() error {
	if err := sandbox.StartLoopback(); err != nil {
		return err
	}
	s.main = &cluster{Cluster: controlplane.Cluster{Name: "main", Port: 6443, RealNode: s.RealNode}}
	s.old = &cluster{Cluster: controlplane.Cluster{Name: "old", Port: 7443, FeatureGates: "SidecarContainers=false"}}
	s.startOld = sync.OnceValue(func() error {
		return errors.Join(s.startCluster(s.old), s.main.Register("old", OldServer, &s.old.Cluster))
	})
	if err := s.startCluster(s.main); err != nil {
		return err
	}
	// Argo CD's settings are global, so they come from a project of their own.
	settings := s.newProject("settings")
	if err := settings.create(); err != nil {
		return err
	}
	if _, err := settings.run("fleetgen", "generate"); err != nil {
		return err
	}
	if err := s.main.StartArgoCD(filepath.Join(settings.Dir, "out", "argocd-settings")); err != nil {
		return err
	}
	s.applications = s.main.Applications.Record(func(app k8s.Application) (string, string) {
		return app.Spec.Source.RepoURL, app.Name
	})
	return errors.Join(
		s.main.Register("main", MainServer, &s.main.Cluster),
		s.main.Register("second", SecondServer, &s.main.Cluster),
	)
}

func (s *Suite) startCluster(c *cluster) error {
	if err := c.Start(s.programs, s.dir); err != nil {
		return err
	}
	c.servers = c.GameServers.Record(func(server agones.GameServer) (string, string) {
		return server.Namespace, server.Name
	})
	return nil
}
