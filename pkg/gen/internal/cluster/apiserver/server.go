// Package apiserver runs a disposable etcd and kube-apiserver on loopback, and finds CRDs to put on them.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"fleetgen/pkg/gen/internal/cluster/kube"
)

const logTailLines = 10

// Server is a running control plane with RBAC and Pod Security on. It has no
// controllers and no nodes, so objects are stored and nothing acts on them.
type Server struct {
	// Config connects as an administrator.
	Config *rest.Config
	// Kubeconfig is a file with the same credentials.
	Kubeconfig string
	// Dir holds every file of the server. Stop removes it.
	Dir string

	url             string
	authority       *credential
	etcd, apiServer *process
}

// Start starts both servers. Any flags are added to those of kube-apiserver.
func Start(programs Programs, flags ...string) (*Server, error) {
	dir, err := os.MkdirTemp("", "fleetgen-apiserver-")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: dir}
	if err := s.start(programs, flags); err != nil {
		return nil, errors.Join(fmt.Errorf("start the API server: %w%s", err, s.logTail()), s.Stop())
	}
	return s, nil
}

func (s *Server) start(programs Programs, flags []string) error {
	log, err := os.Create(s.logPath())
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcdAddress, peerAddress := net.JoinHostPort(loopback, ports[0]), net.JoinHostPort(loopback, ports[1])
	s.etcd, err = startProcess(log, programs.Etcd, "--data-dir="+filepath.Join(s.Dir, "etcd"),
		"--listen-client-urls=http://"+etcdAddress, "--advertise-client-urls=http://"+etcdAddress,
		"--listen-peer-urls=http://"+peerAddress)
	if err != nil {
		return err
	}
	err = s.etcd.waitUntil(func() error {
		connection, err := net.Dial("tcp", etcdAddress)
		if err != nil {
			return err
		}
		return connection.Close()
	})
	if err != nil {
		return err
	}
	return s.startAPIServer(log, programs.APIServer, ports[2], append(flags, "--etcd-servers=http://"+etcdAddress))
}

func (s *Server) startAPIServer(log *os.File, program, port string, flags []string) (err error) {
	if s.authority, err = newAuthority(); err != nil {
		return err
	}
	cert, key := filepath.Join(s.Dir, "server.crt"), filepath.Join(s.Dir, "server.key")
	if err := errors.Join(store(cert, s.authority.certPEM), store(key, s.authority.keyPEM)); err != nil {
		return err
	}
	s.url = "https://" + net.JoinHostPort(loopback, port)
	if s.Config, s.Kubeconfig, err = s.addUser("admin", "system:masters"); err != nil {
		return err
	}
	client, err := kube.New(s.Config)
	if err != nil {
		return err
	}
	s.apiServer, err = startProcess(log, program, append([]string{
		"--bind-address=" + loopback, "--secure-port=" + port,
		"--tls-cert-file=" + cert, "--tls-private-key-file=" + key, "--client-ca-file=" + cert,
		"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
		"--service-account-issuer=" + s.url,
		"--authorization-mode=RBAC", "--allow-privileged=true", "--service-cluster-ip-range=10.96.0.0/16",
		// No controller makes the default account of a namespace, without which this plugin refuses every pod.
		"--disable-admission-plugins=ServiceAccount",
		// Without these the server looks for a default route, which a sandbox may not have.
		"--advertise-address=" + loopback, "--endpoint-reconciler-type=none",
	}, flags...)...)
	if err != nil {
		return err
	}
	return s.apiServer.waitUntil(func() error {
		_, err := client.Do(context.Background(), kube.Request{Verb: "GET", Path: "/readyz"})
		if err == nil { // the default namespace appears a moment later
			_, err = kube.Get[struct{}](context.Background(), client, kube.Core("namespaces", ""), "default")
		}
		return err
	})
}

// ServiceAccount returns a connection and a kubeconfig file that have only the rights that RBAC gives that account.
func (s *Server) ServiceAccount(namespace, name string) (config *rest.Config, kubeconfig string, err error) {
	return s.addUser("system:serviceaccount:"+namespace+":"+name,
		"system:serviceaccounts", "system:serviceaccounts:"+namespace)
}

func (s *Server) addUser(name string, groups ...string) (*rest.Config, string, error) {
	user, err := newUser(s.authority, name, groups...)
	if err != nil {
		return nil, "", err
	}
	const entry = "fleetgen-apiserver"
	kubeconfig := clientapi.NewConfig()
	kubeconfig.Clusters[entry] = &clientapi.Cluster{Server: s.url, CertificateAuthorityData: s.authority.certPEM}
	kubeconfig.AuthInfos[entry] = &clientapi.AuthInfo{ClientCertificateData: user.certPEM, ClientKeyData: user.keyPEM}
	kubeconfig.Contexts[entry] = &clientapi.Context{Cluster: entry, AuthInfo: entry}
	kubeconfig.CurrentContext = entry
	path := filepath.Join(s.Dir, "kubeconfig-"+checksum(user.certPEM)[:12])
	config := &rest.Config{Host: s.url, QPS: -1, TLSClientConfig: rest.TLSClientConfig{
		CAData: s.authority.certPEM, CertData: user.certPEM, KeyData: user.keyPEM,
	}}
	return config, path, clientcmd.WriteToFile(*kubeconfig, path)
}

// Stop ends both servers and removes their files.
func (s *Server) Stop() error {
	s.apiServer.stop()
	s.etcd.stop()
	return os.RemoveAll(s.Dir)
}

// PIDs returns the process IDs of kube-apiserver and etcd, for whoever keeps them running.
func (s *Server) PIDs() (apiServer, etcd int) {
	return s.apiServer.cmd.Process.Pid, s.etcd.cmd.Process.Pid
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
