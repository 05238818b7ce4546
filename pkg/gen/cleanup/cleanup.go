// Package cleanup drains and deletes the objects that have left git, and that fleetgen told Argo CD never to delete.
//
// Argo CD says which objects have left git (application.go). The namespace is read (namespace.go), plain functions
// decide what becomes of each object (decide.go), and sweep.go carries that out.
package cleanup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/layout"
)

// Options is what cleanup is told.
type Options struct {
	// Regions narrows the run to some regions. A cluster that has left git is looked at only if its region is named.
	Regions []string
	// Kubeconfig is a file. Empty means the files that kubectl reads.
	Kubeconfig string
	// Yes makes the changes. Without it they are only listed.
	Yes bool
	// Wait is how long to wait for syncs and matches to end.
	Wait time.Duration
}

// cleanup is one run.
type cleanup struct {
	Options
	project *gen.Project
	model   *model.Project
	// deployed is what out/argocd deploys.
	deployed gen.Deployed
	config   *kube.Kubeconfig
	// argo reaches Argo CD's own cluster.
	argo *kube.Client
}

// site is a namespace of one cluster that the project deploys to, or once did.
type site struct {
	manifest.Target
	// lastCommit is the last commit that deployed to a site that has left git. It is empty for any other site.
	lastCommit string
}

func (s site) departed() bool { return s.lastCommit != "" }

// Run works on every cluster at once. The result is nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, options Options) (*Result, diag.Findings, error) {
	m, findings, err := p.LoadValid()
	if m == nil {
		return nil, findings, err
	}
	if m.ArgoCDContext() == "" {
		return nil, nil, errors.New("cleanup asks Argo CD what has left git; " +
			"set project.argocd.context to the kubeconfig context of Argo CD's own cluster")
	}
	if _, err := gitref.Resolve(ctx, p.Root, "HEAD"); err != nil {
		return nil, nil, fmt.Errorf("cleanup deletes only what a commit of out/ has had, and there is none: %w", err)
	}
	c := &cleanup{Options: options, project: p, model: m}
	if c.deployed, err = gen.ReadArgo(os.DirFS(filepath.Join(p.Root, layout.Out))); err != nil {
		return nil, nil, fmt.Errorf("out/argocd: %w", err)
	} else if len(c.deployed.Argo) == 0 {
		return nil, nil, errors.New(`there is no out/argocd; run "fleetgen generate"`)
	}
	sites, refusal, err := c.chooseSites(ctx)
	if refusal != nil || err != nil {
		return nil, refusal, err
	}
	if c.config, err = kube.ReadKubeconfig(options.Kubeconfig); err != nil {
		return nil, nil, err
	}
	if c.argo, err = c.config.Connect(m.ArgoCDContext(), requestTimeout); err != nil {
		return nil, nil, fmt.Errorf("reach Argo CD's cluster: %w", err)
	}
	result := &Result{DryRun: !options.Yes, Regions: options.Regions, Clusters: make([]Cluster, len(sites))}
	var group sync.WaitGroup
	for i, s := range sites {
		group.Go(func() { result.Clusters[i] = c.sweep(ctx, s) })
	}
	group.Wait()
	c.cleanAppProjects(ctx, sites, result)
	return result, nil, ctx.Err()
}

// chooseSites lists the sites of out/ or, if regions are named, the present and past sites of those regions.
func (c *cleanup) chooseSites(ctx context.Context) ([]site, diag.Findings, error) {
	var sites []site
	contexts := c.model.Contexts()
	for _, target := range c.deployed.Targets {
		target.Context = contexts[target.Region+"/"+target.Cluster]
		sites = append(sites, site{Target: target})
	}
	if c.Regions != nil {
		departed, err := c.departedSites(ctx)
		if err != nil {
			return nil, nil, err
		}
		sites = append(sites, departed...)
	}
	var known []string
	for _, s := range sites {
		known = append(known, s.Region)
	}
	for _, name := range c.Regions {
		if slices.Contains(known, name) {
			continue
		}
		if gitref.IsShallow(ctx, c.project.Root) {
			return nil, lookup.Refuse("run `git fetch --unshallow`", "this shallow clone knows no region %q", name), nil
		}
		return nil, lookup.Unknown("deployed region", name, known), nil
	}
	return slices.DeleteFunc(sites, func(s site) bool {
		return s.Server == manifest.PlaceholderServer || c.Regions != nil && !slices.Contains(c.Regions, s.Region)
	}), nil, nil
}
