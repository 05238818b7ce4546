package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/diagnose"
	"fleetgen/pkg/gen/verify/internal/downscale"
	"fleetgen/pkg/gen/verify/internal/kind"
)

const kindScope = string(Kind)

// onKind creates one cluster for each way that Agones is installed, and stops at the first failure.
func (r *run) onKind(ctx context.Context, plan deployment) {
	groups := groupBy(plan.Targets, func(p manifest.Platform) string {
		return fmt.Sprint(p.Versions.Agones, minorOf(p.Versions.Kubernetes), p.FeatureGates, p.PortRanges)
	})
	crds := make([]apiserver.CRDs, len(groups))
	var tools kind.Tools
	var scaled map[string]downscale.Result
	if !r.step(ctx, kindScope, "preflight", func() error {
		var platforms []manifest.Platform
		for _, group := range groups {
			platforms = append(platforms, group[0].Platform)
		}
		var overrideErr, toolErr error
		scaled, overrideErr = r.downscaleAll(plan.Targets)
		tools, toolErr = kind.Preflight(ctx, platforms, r.Overrides.Load, r.Overrides.NodeImage, r.Overrides.Chart)
		return errors.Join(checkVersions(plan.Targets), overrideErr, toolErr)
	}) || !r.step(ctx, kindScope, "find the CRDs", func() error { return r.findCRDs(ctx, groups, crds) }) {
		return
	}

	r.notProved("that production sizes, node pools and secret stores work, or that players can reach a server")
	r.notProved("that out/argocd applies; --backend apiserver tests that")
	if r.Overrides.StandIns {
		r.notProved("that the images which stand-ins replaced can start")
	}
	if r.Overrides.NodeImage != "" {
		r.notProved("that --node-image has the clusters' version of Kubernetes")
	}
	if tools.ChartIsFixed() {
		r.notProved("that --chart has the clusters' version of Agones")
	}
	for i, targets := range groups {
		if !r.withKind(ctx, tools, crds[i], targets, scaled) {
			return
		}
	}
}

// downscaleAll returns each target at test size, by its scope. It runs before any cluster starts, so that an override
// which matches nothing is reported at once.
func (r *run) downscaleAll(targets []Target) (map[string]downscale.Result, error) {
	overrides, err := downscale.Parse(r.Overrides)
	if err != nil {
		return nil, err
	}
	scaled := map[string]downscale.Result{}
	for _, t := range targets {
		scaled[t.scope()] = overrides.Apply(t.Objects)
	}
	return scaled, overrides.Unused()
}

func (r *run) withKind(
	ctx context.Context, tools kind.Tools, crds apiserver.CRDs, targets []Target, scaled map[string]downscale.Result,
) (passed bool) {
	step := func(name string, do func() error) bool { return r.step(ctx, kindScope, name, do) }
	versions := targets[0].Platform.Versions
	var cluster *kind.Cluster
	var config *rest.Config
	defer func() {
		if cluster != nil {
			r.tearDown(ctx, !passed, keptAt(cluster.Kubeconfig(), cluster.Dir, cluster.DeleteCommand()...), cluster.Delete)
		}
	}()
	up := step("create a cluster of Kubernetes "+minorOf(versions.Kubernetes), func() (err error) {
		if cluster, err = kind.New(tools, targets[0].Platform); err != nil {
			return err
		}
		r.started, r.moreDump = true, func(ctx context.Context) []Section {
			log, err := cluster.NodeLog(ctx)
			return []Section{
				diagnose.NewSection("log of the node", log, err), diagnose.NewSection("kind and helm", cluster.Output(), nil),
			}
		}
		if config, err = cluster.Create(ctx); err != nil {
			return err
		}
		return r.connect(config)
	}) &&
		step("wait for the node", func() error { return r.waitForNode(ctx, versions.Agones) }) &&
		(len(r.Overrides.Load) == 0 || step("load images", func() error { return cluster.Load(ctx, r.Overrides.Load) })) &&
		step("install Agones "+versions.Agones, func() error { return cluster.InstallAgones(ctx) }) &&
		step("wait for Agones", func() error { return r.waitForAgones(ctx) }) &&
		step("install the other CRDs", func() error { return crds.Install(config) })
	if !up {
		return false
	}
	for _, t := range targets {
		for _, change := range scaled[t.scope()].Changes {
			if !slices.Contains(r.report.Changes, change) {
				r.report.Changes = append(r.report.Changes, change)
			}
		}
		if product := t.Platform.CloudProduct; product != "" && product != "generic" {
			r.notProved("that the rules of %s are met: Agones ran as generic", product)
		}
		if !r.smokeTest(ctx, t, scaled[t.scope()]) {
			return false
		}
	}
	return true
}

func (r *run) waitForNode(ctx context.Context, agonesVersion string) error {
	err := r.wait(ctx, "the node", func(ctx context.Context) (string, error) {
		nodes, err := kube.List[corev1.Node](ctx, r.client, kube.Core("nodes", ""))
		for _, node := range nodes {
			for _, c := range node.Status.Conditions {
				if c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue {
					return "", nil
				}
			}
		}
		return "it is not Ready", err
	})
	if err != nil {
		return err
	}
	version, err := r.client.Version(ctx)
	if err != nil {
		return err
	}
	return supports(agonesVersion, version)
}

func (r *run) waitForAgones(ctx context.Context) error {
	for _, name := range []string{"agones-controller", "agones-extensions"} {
		if err := r.wait(ctx, "Deployment/"+name, r.podsReady("deployments", kind.Namespace, name)); err != nil {
			return err
		}
	}
	// The same Service serves the webhooks, so they answer once this does.
	return r.wait(ctx, "the allocation API", func(ctx context.Context) (string, error) {
		_, err := r.client.Find(ctx, allocationVersion, "GameServerAllocation", "")
		return "", err
	})
}
