//go:build (controllers || containers) && linux

package controlplane

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest/sandbox"
)

const (
	// NodeAddress is the real node's, and so that of its game servers.
	NodeAddress = "10.200.0.1"
	// PauseImage holds each pod's namespaces. It must be imported into the real node before a pod can start.
	PauseImage = "registry.k8s.io/pause:3.10"
)

// realNodeFlags returns the flags that a program needs beside a real node. They override earlier ones.
func realNodeFlags(program string) []string {
	return strings.Fields(map[string]string{
		"kube-apiserver": `--advertise-address=` + NodeAddress + ` --endpoint-reconciler-type=lease
			--client-ca-file=pki/ca.crt --kubelet-preferred-address-types=InternalIP
			--kubelet-client-certificate=pki/apiserver-kubelet-client.crt
			--kubelet-client-key=pki/apiserver-kubelet-client.key
			--proxy-client-cert-file=pki/front-proxy-client.crt --proxy-client-key-file=pki/front-proxy-client.key
			--requestheader-client-ca-file=pki/front-proxy-ca.crt --requestheader-allowed-names=front-proxy-client
			--requestheader-username-headers=X-Remote-User --requestheader-group-headers=X-Remote-Group
			--requestheader-extra-headers-prefix=X-Remote-Extra-`,
		"kube-controller-manager": `--controllers=endpoint,endpointslice,root-ca-cert-publisher,resourcequota
			--root-ca-file=certs/server.crt`,
	}[program])
}

// prepareNode writes the node's settings and certificates, and gives it an address. It adds no default route.
func (c *Cluster) prepareNode() error {
	if err := sandbox.InNode(); err != nil {
		return err
	}
	plugins := cmp.Or(os.Getenv("CNI_PATH"), "/usr/lib/cni")
	if _, err := exec.LookPath(plugins + "/portmap"); err != nil {
		return fmt.Errorf("set CNI_PATH to the folder of the CNI plugins: %w", err)
	}
	var openFiles syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &openFiles); err != nil {
		return err
	}
	values := map[string]string{
		"Dir": c.dir, "Address": NodeAddress, "Pause": PauseImage, "Plugins": plugins, "OpenFiles": fmt.Sprint(openFiles.Max),
	}
	for _, name := range []string{"containerd.toml", "pods.conflist", "kubelet.yaml", "kubeadm.yaml"} {
		if err := os.WriteFile(c.path(name), fill(name, values), 0o600); err != nil {
			return err
		}
	}
	for _, line := range []string{
		"ip link add node type bridge",
		"ip address add " + NodeAddress + "/24 dev node",
		"ip link set node up",
		"ip route add 10.96.0.0/16 dev node",
		"kubeadm init phase certs all --config=kubeadm.yaml",
	} {
		words := strings.Fields(line)
		cmd := c.command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = c.dir, Environment(c.dir)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", line, err, output)
		}
	}
	return nil
}

func (c *Cluster) startNode() error {
	_, err := c.Kubectl("", "create", "clusterrolebinding", "kubelet-api", "--clusterrole=system:kubelet-api-admin",
		"--user=kube-apiserver-kubelet-client")
	if err != nil {
		return err
	}
	err = start(c.dir, server{name: "containerd", cmd: c.command("containerd", "--config=containerd.toml")})
	if err != nil {
		return err
	}
	if err := retry(c.containerdAnswers); err != nil {
		return err
	}
	go c.keepLogs()
	return start(c.dir,
		// admission.yaml sends pods to the pool shared.
		server{name: "kubelet", port: 10250, cmd: c.command("kubelet", "--config=kubelet.yaml", "--kubeconfig=kubeconfig",
			"--node-ip="+NodeAddress, "--node-labels=pool=shared")},
		server{name: "kube-proxy", port: 10256, cmd: c.command("kube-proxy", "--kubeconfig=kubeconfig",
			"--cluster-cidr=10.244.0.0/16", "--oom-score-adj=0", "--conntrack-max-per-core=0",
			"--conntrack-tcp-timeout-established=0", "--conntrack-tcp-timeout-close-wait=0")},
	)
}

func (c *Cluster) containerdAnswers() error { return c.command("ctr", "version").Run() }

// keepLogs links each container's log to where Logs reads, because the kubelet deletes a log with its pod.
func (c *Cluster) keepLogs() {
	for range time.Tick(500 * time.Millisecond) {
		// node.sh mounts this folder as /var/log. A log is pods/NAMESPACE_POD_UID/CONTAINER/RESTARTS.log.
		logs, _ := filepath.Glob(c.path("../log/pods/*/*/*.log"))
		for _, log := range logs {
			container := filepath.Dir(log)
			pod := strings.Split(filepath.Base(filepath.Dir(container)), "_")
			folder := filepath.Join(c.path("pods"), pod[0])
			_ = os.MkdirAll(folder, 0o755)
			_ = os.Link(log, filepath.Join(folder, pod[1]+"_"+filepath.Base(container)+"_"+filepath.Base(log)))
		}
	}
}
