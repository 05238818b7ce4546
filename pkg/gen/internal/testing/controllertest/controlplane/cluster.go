//go:build (controllers || containers) && linux

package controlplane

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
	"fleetgen/pkg/gen/internal/testing/controllertest/kubelet"
)

// Token is the administrator's, on every cluster.
const Token = "suite-administrator"

//go:embed manifests
var manifests embed.FS

// Cluster is a Kubernetes control plane with Agones and the stand-in kubelet.
type Cluster struct {
	// Name is the name of its folder, and of its context in a kubeconfig.
	Name string
	// Port is the API server's. The cluster's other programs use the next few.
	Port int
	// FeatureGates are Agones's, as in "SidecarContainers=false".
	FeatureGates string
	// RealNode runs a real kubelet in place of the stand-in, and leaves Agones to be installed from its chart.
	RealNode bool

	// Start sets the rest.
	*k8s.Client
	Kubelet   *kubelet.Kubelet
	dir       string
	programs  Programs
	apiServer *exec.Cmd
}

// Server returns the address of the API server.
func (c *Cluster) Server() string { return "https://" + loopback(c.Port) }

// Start starts the cluster, with its files and logs in a new folder under dir.
func (c *Cluster) Start(programs Programs, dir string) error {
	c.programs, c.dir = programs, filepath.Join(dir, c.Name)
	if c.RealNode {
		return steps(c.writeCredentials, c.prepareNode, c.startAPIServer, c.installCRDs, c.startControllers, c.startNode)
	}
	// The controller manager comes after the CRDs. Otherwise it cannot count the pods of a disruption budget.
	return steps(c.writeCredentials, c.startAPIServer, c.installCRDs, c.startAgones, c.startControllers, c.startKubelet)
}

// writeCredentials makes one certificate and key, which serve the API, Agones's webhooks and account tokens.
func (c *Cluster) writeCredentials() error {
	addresses := []net.IP{{127, 0, 0, 1}, {127, 0, 0, 2}, {10, 96, 0, 1}} // the last is the Service that pods call
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", addresses, nil)
	if err != nil {
		return err
	}
	c.Client, err = k8s.New(&rest.Config{
		Host: c.Server(), BearerToken: Token, TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.path("certs"), 0o700); err != nil {
		return err
	}
	for name, data := range map[string][]byte{
		"certs/server.crt": certificate,
		"certs/server.key": key,
		"tokens.csv":       []byte(Token + ",admin,admin,system:masters\n"),
		"kubeconfig":       fill("kubeconfig.yaml", c),
		"admission.yaml":   fill("admission.yaml", c),
	} {
		if err := os.WriteFile(c.path(name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Kubectl runs kubectl as the administrator, with input as its standard input, and returns what it printed.
func (c *Cluster) Kubectl(input string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := c.command("kubectl", args...)
	cmd.Env = Environment(c.dir, "KUBECONFIG="+c.path("kubeconfig"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, &complaints)
	}
	return string(output), err
}

// Logs returns what real programs have printed in the pods whose names start with prefix, deleted pods included.
func (c *Cluster) Logs(namespace, prefix string) string {
	var text strings.Builder
	files, _ := filepath.Glob(filepath.Join(c.path("pods"), namespace, prefix+"*.log"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		text.WriteString("== " + filepath.Base(file) + "\n" + string(data))
	}
	return text.String()
}

// CA returns the cluster's certificate in base64.
func (c *Cluster) CA() string { return base64.StdEncoding.EncodeToString(c.Config.CAData) }

func (c *Cluster) apply(manifest string, data any) error {
	_, err := c.Kubectl(string(fill(manifest, data)), "apply", "--filename=-")
	return err
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

// command runs one of the suite's programs. On a cluster with a real node, some of them get more flags.
func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	if c.RealNode {
		args = append(args, realNodeFlags(program)...)
	}
	return exec.Command(c.programs[program], args...)
}

func fill(manifest string, data any) []byte {
	var text bytes.Buffer
	parsed := template.New(manifest).Funcs(template.FuncMap{"token": func() string { return Token }})
	if err := template.Must(parsed.ParseFS(manifests, "manifests/"+manifest)).Execute(&text, data); err != nil {
		panic(err) // the templates are embedded
	}
	return text.Bytes()
}
