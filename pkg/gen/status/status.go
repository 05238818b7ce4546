// Package status compares the live clusters with out/. It only reads.
package status

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// shortestPause is the least time between two looks of a wait.
const shortestPause = 2 * time.Second

// Options is what status is told.
type Options struct {
	// Regions and Wave narrow it to some regions.
	Regions []string
	Wave    *int
	// Kubeconfig is a file. Empty means the files that kubectl reads.
	Kubeconfig string
	// Timeout is how long one cluster may take to be read once.
	Timeout time.Duration
	// Wait is how long to keep looking, until the release has arrived or has failed.
	Wait time.Duration
	// Progress is called with each look but the last.
	Progress func(*Report)
}

// Run returns the last look at the clusters. The report is nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, options Options) (*Report, diag.Findings, error) {
	w, findings, err := newWatch(ctx, p, options)
	if w == nil {
		return nil, findings, err
	}
	deadline := time.Now().Add(options.Wait)
	for {
		started := time.Now()
		report := w.look(ctx)
		if report.settled() || !time.Now().Before(deadline) {
			return report, nil, ctx.Err()
		}
		options.Progress(report)
		// A large cluster is read less often, so that a wait does not keep its API server busy.
		pause := min(max(shortestPause, time.Since(started)), time.Until(deadline))
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// watch is the clusters to look at.
type watch struct {
	timeout  time.Duration
	clusters []*cluster
	// argo is nil where Argo CD's cluster is not known.
	argo          *connection
	argoNamespace string
	// head is the commit that is checked out, or "".
	head string
}

func newWatch(ctx context.Context, p *gen.Project, options Options) (*watch, diag.Findings, error) {
	// The input gives only the contexts, so a mistake elsewhere in it does not hide the clusters.
	m, findings, err := p.Load()
	if m == nil {
		return nil, findings, err
	}
	out := os.DirFS(filepath.Join(p.Root, layout.Out))
	deployed, err := gen.ReadArgo(out)
	if err != nil {
		return nil, nil, fmt.Errorf("out/argocd: %w", err)
	}
	if len(deployed.Targets) == 0 {
		return nil, nil, errors.New(`out/ deploys to no cluster: run "fleetgen generate"`)
	}
	targets, refusal := options.choose(deployed)
	if refusal != nil {
		return nil, refusal, nil
	}
	config, err := kube.ReadKubeconfig(options.Kubeconfig)
	if err != nil {
		return nil, nil, err
	}
	w := &watch{timeout: options.Timeout, argoNamespace: m.ArgoCD.Namespace}
	contexts := m.Contexts()
	for _, target := range targets {
		if target.Objects, err = overlay.Build(out, target.Dir); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", layout.FromRoot(target.Dir), err)
		}
		named := contexts[target.Region+"/"+target.Cluster]
		w.clusters = append(w.clusters, newCluster(target, connect(config, named, target.Server, options.Timeout)))
	}
	if named := m.ArgoCDContext(); named != "" {
		w.argo = new(connect(config, named, "", options.Timeout))
		w.head, _ = gitref.Resolve(ctx, p.Root, "HEAD") // outside git, no failed sync is known to be this commit's
	}
	return w, nil, nil
}

// choose returns the clusters of out/ that the options ask for.
func (o Options) choose(deployed gen.Deployed) ([]manifest.Target, diag.Findings) {
	var chosen []manifest.Target
	var regions, waves []string
	for i, target := range deployed.Targets {
		wave := deployed.Applications[i].Labels[manifest.WaveLabel]
		regions, waves = append(regions, target.Region), append(waves, wave)
		if (o.Regions == nil || slices.Contains(o.Regions, target.Region)) &&
			(o.Wave == nil || wave == strconv.Itoa(*o.Wave)) {
			chosen = append(chosen, target)
		}
	}
	for _, name := range o.Regions {
		if !slices.Contains(regions, name) {
			return nil, lookup.Unknown("region in out/ named", name, regions)
		}
	}
	if len(chosen) == 0 && o.Wave != nil {
		return nil, lookup.Unknown("wave", strconv.Itoa(*o.Wave), waves)
	}
	return chosen, nil
}

// look reads every cluster at once. Argo CD is read afterwards, so that its state is never the older one.
func (w *watch) look(ctx context.Context) *Report {
	parts := make([]Report, len(w.clusters))
	var group sync.WaitGroup
	for i, c := range w.clusters {
		group.Go(func() { parts[i] = c.look(ctx, w.timeout) })
	}
	group.Wait()
	report := &Report{Clusters: len(w.clusters)}
	for _, part := range parts {
		report.Fleets = append(report.Fleets, part.Fleets...)
		report.Services = append(report.Services, part.Services...)
		report.Unreadable = append(report.Unreadable, part.Unreadable...)
	}
	if w.argo != nil {
		w.addSyncs(ctx, report)
	}
	return report
}

func (w *watch) addSyncs(ctx context.Context, report *Report) {
	applications, unreadable := ask(ctx, *w.argo, w.timeout, func(ctx context.Context) (map[string]*application, error) {
		return readApplications(ctx, w.argo.client, w.argoNamespace)
	})
	if unreadable != nil {
		report.Unreadable = append(report.Unreadable, *unreadable)
		return
	}
	for _, c := range w.clusters {
		if s := judgeSync(c.Application, applications[c.Application], w.head, time.Now()); s.State != "" {
			s.Place = c.place()
			report.Syncs = append(report.Syncs, s)
		}
	}
}
