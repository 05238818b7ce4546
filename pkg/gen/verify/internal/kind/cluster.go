// Package kind drives the kind and helm programs. Everything that talks to the cluster itself is in package verify.
package kind

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/manifest"
)

// commandTimeout ends a program that hangs. It allows for pulling a node image on a slow link.
const commandTimeout = 15 * time.Minute

// Cluster is one kind cluster, with a kubeconfig of its own.
type Cluster struct {
	Name string
	// Dir holds the kubeconfig and everything helm writes.
	Dir string

	tools    Tools
	platform manifest.Platform
	output   bytes.Buffer
}

// New names a cluster and makes its folder. Always call Delete afterwards.
func New(tools Tools, platform manifest.Platform) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "fleetgen-kind-")
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	return &Cluster{Name: "fleetgen-" + strings.ToLower(rand.Text()[:10]), Dir: dir, tools: tools, platform: platform}, err
}

// Kubeconfig returns the path of the cluster's kubeconfig.
func (c *Cluster) Kubeconfig() string { return filepath.Join(c.Dir, "kubeconfig") }

// Create starts the cluster and returns how to connect to it.
func (c *Cluster) Create(ctx context.Context) (*rest.Config, error) {
	node, _ := nodeFor(c.platform.Versions.Kubernetes)
	// Without --retain, kind removes a node that fails to start before its log can be read.
	err := c.run(ctx, "kind", "create", "cluster", "--name", c.Name, "--image", cmp.Or(c.tools.nodeImage, node.image),
		"--kubeconfig", c.Kubeconfig(), "--retain")
	if err != nil {
		return nil, err
	}
	// The file is parsed directly, because client-go's loaders fall back on the cluster that a CI job runs in.
	data, err := os.ReadFile(c.Kubeconfig())
	if err != nil {
		return nil, err
	}
	return clientcmd.RESTConfigFromKubeConfig(data)
}

// Load copies images from the local Docker engine to the node.
func (c *Cluster) Load(ctx context.Context, images []string) error {
	return c.run(ctx, "kind", append([]string{"load", "docker-image", "--name", c.Name}, images...)...)
}

// InstallAgones installs the chart. It leaves the waiting to the caller, who can say why a wait failed.
func (c *Cluster) InstallAgones(ctx context.Context) error {
	values, err := chartValues(c.platform)
	if err != nil {
		return err
	}
	file := filepath.Join(c.Dir, "values.yaml")
	if err := os.WriteFile(file, values, 0o600); err != nil {
		return err
	}
	args := []string{"install", "agones", c.tools.chart}
	if !c.tools.ChartIsFixed() {
		if !strings.HasPrefix(c.tools.chart, "oci://") {
			args = []string{"install", "agones", "agones", "--repo", c.tools.chart}
		}
		args = append(args, "--version", agones.ChartVersion(c.platform.Versions.Agones))
	}
	args = append(args, "--namespace", Namespace, "--create-namespace", "--values", file, "--kubeconfig", c.Kubeconfig())
	if c.tools.helmMajor >= 4 { // its default is server-side apply, which refuses the CRDs of Agones 1.60
		args = append(args, "--server-side=false")
	}
	return c.run(ctx, "helm", args...)
}

// Output returns what kind and helm have printed.
func (c *Cluster) Output() string { return c.output.String() }

// NodeLog returns the end of the node container's log.
func (c *Cluster) NodeLog(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	out, err := c.command(ctx, "docker", "logs", "--tail", "40", c.Name+"-control-plane").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, complaint(out))
	}
	return string(out), nil
}

// DeleteCommand returns the command line that Delete runs.
func (c *Cluster) DeleteCommand() []string {
	return []string{"kind", "delete", "cluster", "--name", c.Name, "--kubeconfig", c.Kubeconfig()}
}

// Delete removes the cluster, however far Create got, and then its folder.
func (c *Cluster) Delete(ctx context.Context) error {
	command := c.DeleteCommand()
	if err := c.run(ctx, command[0], command[1:]...); err != nil {
		return err
	}
	return os.RemoveAll(c.Dir)
}

// urlLogin is the user and password in a mirror's URL, which must stay out of reports.
var urlLogin = regexp.MustCompile(`://[^/\s]+@`)

func (c *Cluster) run(ctx context.Context, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := c.command(ctx, program, args...)
	if args[0] == "delete" { // A terminal sends a second Ctrl-C to every process of the group, and would end this one.
		cmd.SysProcAttr = apiserver.OwnProcessGroup()
	}
	out, err := cmd.CombinedOutput()
	out = urlLogin.ReplaceAll(out, []byte("://"))
	fmt.Fprintf(&c.output, "$ %s %s\n%s", program, urlLogin.ReplaceAllString(strings.Join(args, " "), "://"), out)
	if err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, args[0], err, complaint(out))
	}
	return nil
}

// command runs a program without access to the user's clusters, or to their helm repositories and release store.
func (c *Cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = c.Dir, time.Second
	forHelm := func(variable string) bool { return strings.HasPrefix(variable, "HELM_") }
	cmd.Env = append(slices.DeleteFunc(os.Environ(), forHelm),
		"KUBECONFIG="+c.Kubeconfig(), "KUBECACHEDIR="+c.Dir, "KIND_EXPERIMENTAL_PROVIDER=docker",
		"HELM_CONFIG_HOME="+c.Dir, "HELM_CACHE_HOME="+c.Dir, "HELM_DATA_HOME="+c.Dir)
	return cmd
}
