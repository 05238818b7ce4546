//go:build containers && linux

package containertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"fleetgen/pkg/gen/internal/testing/controllertest"
	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

var (
	suite = controllertest.Suite{RealNode: true}
	// The first install brings Agones to the node for all scenarios.
	firstInstall sync.Once
	installed    bool
)

func TestMain(m *testing.M) { os.Exit(suite.Run(m)) }

// needAgones runs the first install, unless an earlier scenario has.
func needAgones(t *testing.T) {
	firstInstall.Do(func() { install(t) })
	if !installed {
		t.Fatal("the first install failed")
	}
}

func TestFirstInstall(t *testing.T) { needAgones(t) }

// allocator is where other clusters would reach this one's allocator.
const allocator = controlplane.NodeAddress + ":30443"

// The node has no load balancer, no image of the ping service, and room for one pod of each kind.
const installAgones = `project: installAgones: {
	repoURL: %q
	values: agones: {
		controller: replicas: 1
		extensions: replicas: 1
		ping: install:        false
		allocator: {
			replicas:              1
			disableSecretCreation: true
			service: {serviceType: "NodePort", http: nodePort: 30443, grpc: nodePort: 30443}
		}
	}
}
regions: eu: cloudProduct: "generic"`

// install takes an empty cluster to a match in one push.
func install(t *testing.T) {
	ImportImages(t)
	importHookImage(t)
	charts := suite.File("charts")
	Run(t, "helm", "package", Chart(t), "--destination", charts)
	Run(t, "helm", "repo", "index", charts)
	repository := httptest.NewServer(http.FileServer(http.Dir(charts))) // Argo CD reads it until the suite ends

	s := suite.NewAlone(t, SmallGame, quickTrial, fmt.Sprintf(installAgones, repository.URL))
	// The certificates that kubeadm made serve the allocator too: one is for the node's address, and one for a client.
	s.Kubectl("create", "namespace", "agones-system")
	createSecret(s, "agones-system", "allocator-tls", "apiserver")
	s.Kubectl("create", "secret", "generic", "allocator-client-ca", "--namespace=agones-system",
		"--from-file="+suite.File("pki/ca.crt"))
	t.Cleanup(func() {
		if t.Failed() { // a scenario describes only its regions
			t.Log(s.Kubectl("get", "applications", "--namespace=argocd", "--output=jsonpath={..status.conditions}"))
			t.Log(s.Kubectl("get", "pods", "--namespace=agones-system"))
		}
	})
	s.Push()
	s.Eventually("the buffer is full", s.Fleet("game").HasReady(2))
	s.WaitSynced()
	mustAnswer(t, s.Fleet("game").StartMatch(), "build", "1")

	s.Eventually("Agones is Synced and Healthy", func() bool {
		return s.Kubectl("get", "application", "agones-"+s.Region("eu").Application().Name, "--namespace=argocd",
			"--output=jsonpath={.status.sync.status} {.status.health.status}") == "Synced Healthy"
	})
	restarts := s.Kubectl("get", "pods", "--namespace=agones-system", "--output=jsonpath={..restartCount}")
	if strings.Trim(restarts, "0 ") != "" {
		t.Errorf("Agones's containers have restarted: %s", restarts)
	}
	installed = true
}

// createSecret makes a Secret from one of kubeadm's certificates, with its key and its authority.
func createSecret(s *controllertest.Scenario, namespace, name, certificate string) {
	pki := suite.File("pki") + "/"
	s.Kubectl("create", "secret", "generic", name, "--namespace", namespace, "--from-file="+pki+"ca.crt",
		"--from-file=tls.crt="+pki+certificate+".crt", "--from-file=tls.key="+pki+certificate+".key")
}
