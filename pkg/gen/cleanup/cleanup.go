// Package cleanup drains and deletes what a project deployed, and its committed out/ no longer has.
package cleanup

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
)

// Options is what cleanup is told.
type Options struct {
	// Regions narrows it to some regions, which may have left git.
	Regions []string
	// Kubeconfig is a file. Empty means the files that kubectl reads.
	Kubeconfig string
	// Yes makes the changes. Without it they are only listed.
	Yes bool
	// Wait is how long to wait for matches to end.
	Wait time.Duration
}

// cleanup is one run.
type cleanup struct {
	Options
	project *gen.Project
	model   *model.Project
	config  *kube.Kubeconfig
	// contexts is what the input gives each "region/cluster", and oldContexts is the same by commit.
	contexts    map[string]string
	oldContexts map[string]map[string]string
	// versions starts with the working out/. The others are extracted into scratch.
	versions []version
	scratch  string
	followed followed
	argo     argoCD
}

// Run works on every cluster at once. The result is nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, options Options) (*Result, diag.Findings, error) {
	m, findings, err := p.LoadValid()
	if m == nil {
		return nil, findings, err
	}
	c := &cleanup{Options: options, project: p, model: m, contexts: m.Contexts()}
	c.oldContexts = map[string]map[string]string{}
	if c.scratch, err = os.MkdirTemp("", "fleetgen-cleanup-"); err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(c.scratch) }()
	if err := c.readVersions(ctx); err != nil {
		return nil, nil, err
	}
	sites, err := findSites(ctx, p, c.versions[0].deployed)
	if err != nil {
		return nil, nil, err
	}
	sites, refusal := c.choose(ctx, sites)
	if refusal != nil {
		return nil, refusal, nil
	}
	if c.config, err = kube.ReadKubeconfig(options.Kubeconfig); err != nil {
		return nil, nil, err
	}
	c.readArgoCD(ctx, sites)
	result := &Result{DryRun: !options.Yes, Clusters: make([]Cluster, len(sites))}
	var group sync.WaitGroup
	for i, s := range sites {
		contextName, err := c.contextOf(ctx, s)
		group.Go(func() { result.Clusters[i] = c.clean(ctx, s, contextName, err) })
	}
	group.Wait()
	c.cleanArgoCD(ctx, sites, result)
	return result, nil, ctx.Err()
}

func (c *cleanup) choose(ctx context.Context, sites []*site) ([]*site, diag.Findings) {
	var known []string
	for _, s := range sites {
		known = append(known, s.Region)
	}
	for _, name := range c.Regions {
		if slices.Contains(known, name) {
			continue
		}
		if gitref.IsShallow(ctx, c.project.Root) {
			return nil, lookup.Refuse("run `git fetch --unshallow`", "this shallow clone knows no region %q", name)
		}
		return nil, lookup.Unknown("deployed region", name, known)
	}
	return slices.DeleteFunc(sites, func(s *site) bool {
		return c.Regions != nil && !slices.Contains(c.Regions, s.Region)
	}), nil
}

// clean works on one site, given its context or the reason why it has none.
func (c *cleanup) clean(ctx context.Context, s *site, contextName string, err error) Cluster {
	result := Cluster{
		Region: s.Region, Cluster: s.Cluster, Server: s.Server, Namespace: s.Namespace, Departed: s.departed,
	}
	// A cluster that was shut down long ago stays in the history for ever, and must not fail every later run.
	if errors.Is(err, kube.ErrNoContext) && s.departed && c.Regions == nil {
		result.Note = "it has left git, and the kubeconfig has no context for it"
		return result
	}
	if err == nil {
		err = c.sweep(ctx, s, contextName, &result)
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result
}
