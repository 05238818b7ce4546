// Package apiserver runs a disposable etcd and kube-apiserver on loopback, and finds CRDs to put on them.
package apiserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	startTimeout = time.Minute
	stopTimeout  = 20 * time.Second
	logTailLines = 10
)

// Server is a running control plane with RBAC and Pod Security on. It has no
// controllers and no nodes, so objects are stored and nothing acts on them.
type Server struct {
	// Config connects as an administrator.
	Config *rest.Config
	// Kubeconfig is a file with the same credentials.
	Kubeconfig string
	// Dir holds every file of the server. Stop removes it.
	Dir string

	plane envtest.ControlPlane
}

// Programs are the paths of the two servers.
type Programs struct{ Etcd, APIServer string }

// FindPrograms looks in assets, the value of KUBEBUILDER_ASSETS.
func FindPrograms(assets string) (Programs, error) {
	const remedy = "point it at a folder with etcd and kube-apiserver, such as the one that `setup-envtest use -p path` prints"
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

// Start starts both servers. It drives envtest's ControlPlane and not its
// Environment, which USE_EXISTING_CLUSTER can turn onto the user's own cluster.
func Start(programs Programs) (*Server, error) {
	dir, err := os.MkdirTemp("", "fleetgen-apiserver-")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: dir}
	if err := s.start(programs); err != nil {
		return nil, errors.Join(fmt.Errorf("start the API server: %w%s", err, s.logTail()), s.Stop())
	}
	return s, nil
}

func (s *Server) start(programs Programs) error {
	// A file and not a pipe, so that a kept server can outlive this process.
	log, err := os.Create(s.logPath())
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	s.plane.Etcd = &envtest.Etcd{
		Path: programs.Etcd, DataDir: filepath.Join(s.Dir, "etcd"),
		StartTimeout: startTimeout, StopTimeout: stopTimeout, Out: log, Err: log,
	}
	s.plane.APIServer = &envtest.APIServer{
		Path: programs.APIServer, CertDir: s.Dir,
		StartTimeout: startTimeout, StopTimeout: stopTimeout, Out: log, Err: log,
	}
	s.plane.APIServer.Configure().
		// Left alone, the server looks for a default route, which a sandbox may not have.
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "10.96.0.0/16")
	if err := s.plane.Start(); err != nil {
		return err
	}
	s.Config, s.Kubeconfig, err = s.addUser(envtest.User{Name: "admin", Groups: []string{"system:masters"}})
	return err
}

// ServiceAccount returns a connection and a kubeconfig file that have only the
// rights that RBAC gives that account.
func (s *Server) ServiceAccount(namespace, name string) (config *rest.Config, kubeconfig string, err error) {
	return s.addUser(envtest.User{
		Name:   "system:serviceaccount:" + namespace + ":" + name,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace},
	})
}

func (s *Server) addUser(user envtest.User) (*rest.Config, string, error) {
	added, err := s.plane.AddUser(user, &rest.Config{QPS: -1})
	if err != nil {
		return nil, "", err
	}
	data, err := added.KubeConfig()
	if err != nil {
		return nil, "", err
	}
	file, err := os.CreateTemp(s.Dir, "kubeconfig-")
	if err != nil {
		return nil, "", err
	}
	_, err = file.Write(data)
	return added.Config(), file.Name(), errors.Join(err, file.Close())
}

// Stop ends both servers and removes their files.
func (s *Server) Stop() error {
	return errors.Join(s.plane.Stop(), os.RemoveAll(s.Dir))
}

// PIDs returns the process IDs of kube-apiserver and etcd, for whoever keeps
// them running. envtest has no accessor for them.
func (s *Server) PIDs() (apiServer, etcd int) {
	pid := func(program any) int {
		v := reflect.ValueOf(program)
		for _, field := range []string{"processState", "Cmd", "Process", "Pid"} {
			v = v.Elem().FieldByName(field)
		}
		return int(v.Int())
	}
	return pid(s.plane.APIServer), pid(s.plane.Etcd)
}

func (s *Server) logPath() string { return filepath.Join(s.Dir, "servers.log") }

func (s *Server) logTail() string {
	data, _ := os.ReadFile(s.logPath())
	if len(data) == 0 {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return "\n" + strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}
