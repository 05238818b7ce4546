//go:build (controllers || containers) && linux

package controlplane

import (
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

const (
	redisPort      = 6379
	repoServerPort = 8081
)

// StartArgoCD runs Argo CD's repo server and its two controllers on this cluster. The folder settings is a
// project's out/argocd-settings, which is installed as docs/argocd.md tells users to.
func (c *Cluster) StartArgoCD(settings string) error {
	if err := c.apply("argocd.yaml", c); err != nil {
		return err
	}
	_, err := c.Kubectl("", "--namespace=argocd", "patch", "configmap", "argocd-cm", "--type=merge",
		"--patch-file="+filepath.Join(settings, "argocd-cm.patch.yaml"))
	if err != nil {
		return err
	}
	env, err := parameters(filepath.Join(settings, "argocd-cmd-params-cm.patch.yaml"))
	if err != nil {
		return err
	}
	// The repo server runs this script to read a commit's signature. No output means that there is none.
	if err := os.WriteFile(c.path("git-verify-wrapper.sh"), []byte("#!/bin/sh\n"), 0o755); err != nil {
		return err
	}
	env = append(env, "KUBECONFIG="+c.path("kubeconfig"), "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false",
		"ARGOCD_ASK_PASS_SOCK="+c.path("askpass.sock"), "REDIS_SERVER="+loopback(redisPort))
	part := func(name string, port int, args ...string) server {
		return server{name: name, port: port, env: append([]string{"ARGOCD_BINARY_NAME=" + name}, env...),
			cmd: c.command("argocd", append(args, "--logformat=text")...)}
	}
	redis := c.command("redis-server", fmt.Sprint("--port ", redisPort), "--bind 127.0.0.1", `--save ""`)
	err = start(c.dir,
		server{name: "redis", port: redisPort, cmd: redis},
		part("argocd-repo-server", repoServerPort, fmt.Sprint("--port=", repoServerPort),
			"--disable-tls", "--client-ca-path="),
	)
	if err != nil {
		return err
	}
	return start(c.dir,
		part("argocd-application-controller", 8082, "--namespace=argocd", "--metrics-port=8082",
			"--repo-server="+loopback(repoServerPort), "--repo-server-plaintext", "--operation-processors=25"),
		part("argocd-applicationset-controller", 8086, "--namespace=argocd", "--probe-addr="+loopback(8086),
			"--metrics-addr="+loopback(8087), "--webhook-addr="+loopback(8088),
			"--argocd-repo-server="+loopback(repoServerPort), "--repo-server-plaintext"),
	)
}

// Register lets this cluster's Argo CD deploy to a cluster, under the address server.
func (c *Cluster) Register(name, server string, target *Cluster) error {
	return c.apply("argocd-cluster.yaml", map[string]string{"Name": name, "Server": server, "CA": target.CA()})
}

// parameters turns argocd-cmd-params-cm into environment variables, as the pods of a real Argo CD do.
func parameters(patchFile string) ([]string, error) {
	variables := map[string]string{"controller.sync.timeout.seconds": "ARGOCD_APPLICATION_CONTROLLER_SYNC_TIMEOUT"}
	data, err := os.ReadFile(patchFile)
	if err != nil {
		return nil, err
	}
	var patch struct{ Data map[string]string }
	if err := yaml.Unmarshal(data, &patch); err != nil {
		return nil, err
	}
	var env []string
	for key, value := range patch.Data {
		if variables[key] == "" {
			return nil, fmt.Errorf("the suite does not know the environment variable for Argo CD's setting %s", key)
		}
		env = append(env, variables[key]+"="+value)
	}
	return env, nil
}
