//go:build (controllers || containers) && linux

package controlplane

import (
	"fmt"

	"fleetgen/pkg/gen/internal/testing/controllertest/sandbox"
)

// WebhookPort is where Agones serves its webhooks and the allocation API.
func (c *Cluster) WebhookPort() int { return c.Port + 3 }

func (c *Cluster) startAgones() error {
	common := []string{
		"--kubeconfig=kubeconfig", "--feature-gates=" + c.FeatureGates, "--num-workers=16",
		"--cloud-product=generic", // without it, Agones asks a cloud's metadata address where it is running
		"--stackdriver-exporter=false", "--prometheus-exporter=true",
	}
	controller := c.command("controller", append(common, "--min-port=7000", "--max-port=8000")...)
	// This program reads its certificate from /certs, whatever its flags say.
	extensions := sandbox.InRoot(c.dir, c.programs["extensions"], append(common,
		"--cert-file=/certs/server.crt", "--key-file=/certs/server.key",
		fmt.Sprint("--webhook-port=", c.WebhookPort()), fmt.Sprint("--http-port=", c.Port+4),
	)...)
	err := start(c.dir,
		server{name: "agones-controller", cmd: controller},
		server{name: "agones-extensions", cmd: extensions, port: c.WebhookPort()},
	)
	if err != nil {
		return err
	}
	if err := c.apply("agones.yaml", c); err != nil {
		return err
	}
	_, err = c.Kubectl("", "wait", "apiservice/v1.allocation.agones.dev", "--for=condition=Available",
		"--timeout="+startTimeout.String())
	return err
}
