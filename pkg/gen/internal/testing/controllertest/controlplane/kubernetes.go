//go:build (controllers || containers) && linux

package controlplane

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"syscall"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/testing/controllertest/kubelet"
)

func (c *Cluster) startAPIServer() error {
	etcd := "http://" + loopback(c.Port+1)
	c.apiServer = c.command("kube-apiserver",
		fmt.Sprint("--secure-port=", c.Port), "--etcd-servers="+etcd,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=certs/server.crt", "--tls-private-key-file=certs/server.key",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer="+c.Server(),
		"--service-account-key-file=certs/server.key", "--service-account-signing-key-file=certs/server.key",
		"--enable-admission-plugins=PodNodeSelector", "--admission-control-config-file=admission.yaml",
		"--disable-admission-plugins=TaintNodesByCondition", // no controller would remove the taint
		"--enable-priority-and-fairness=false",
		"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
	)
	err := start(c.dir, server{name: "etcd", port: c.Port + 1, cmd: c.command("etcd",
		"--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls=http://"+loopback(c.Port+2),
	)}, server{name: "kube-apiserver", port: c.Port, cmd: c.apiServer})
	if err != nil {
		return err
	}
	return retry(func() error {
		_, err := c.Kubectl("", "get", "--raw=/readyz")
		return err
	})
}

// SuspendAPIServer keeps the API server from answering for some time, and returns when it answers again.
func (c *Cluster) SuspendAPIServer(duration time.Duration) error {
	err := c.apiServer.Process.Signal(syscall.SIGSTOP)
	time.Sleep(duration)
	return errors.Join(err, c.apiServer.Process.Signal(syscall.SIGCONT))
}

// installCRDs leaves out the kinds whose controllers the suite does not run.
func (c *Cluster) installCRDs() error {
	dir := os.Getenv("CRD_DIR")
	if dir == "" {
		return errors.New("CRD_DIR is not set: point it at a folder with the Agones and Argo CD CRDs")
	}
	crds, err := apiserver.ReadCRDs(dir)
	if err != nil {
		return err
	}
	maps.DeleteFunc(crds, func(kind schema.GroupKind, _ *apiextensionsv1.CustomResourceDefinition) bool {
		forAgones := strings.HasSuffix(kind.Group, "agones.dev") && !c.RealNode // the chart brings its own
		return !forAgones && !strings.HasPrefix(kind.Kind, "App")
	})
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			dropDescriptions(version.Schema.OpenAPIV3Schema)
		}
	}
	return crds.Install(c.Config)
}

// dropDescriptions makes a schema several times smaller. That saves time in every client that downloads it.
func dropDescriptions(node *apiextensionsv1.JSONSchemaProps) {
	node.Description = ""
	for name, property := range node.Properties {
		dropDescriptions(&property)
		node.Properties[name] = property
	}
	if node.Items != nil && node.Items.Schema != nil {
		dropDescriptions(node.Items.Schema)
	}
}

func (c *Cluster) startControllers() error {
	common := []string{
		"--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=200", "--kube-api-burst=400",
	}
	const controllers = "--controllers=garbagecollector,namespace,serviceaccount,job,deployment,replicaset,podgc," +
		"disruption,ttl-after-finished,horizontalpodautoscaling,resourcequota"
	return start(c.dir,
		server{name: "kube-scheduler", cmd: c.command("kube-scheduler", common...)},
		server{name: "kube-controller-manager", cmd: c.command("kube-controller-manager", append(common, controllers)...)},
	)
}

func (c *Cluster) startKubelet() error {
	c.Kubelet = kubelet.Start(c.Client, c.path("pods"), map[string]string{
		"kubectl": c.programs["kubectl"], "fleetgen": c.programs["fleetgen"],
	})
	// admission.yaml sends pods to this pool, unless their namespace names another.
	return c.Kubelet.SetNode("shared", "shared", 1_000_000)
}
