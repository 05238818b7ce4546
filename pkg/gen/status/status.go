// Package status compares the live clusters with out/. It only reads.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/layout"
)

// mostAtOnce is how many clusters are read at a time, since each may hold a page of large objects.
const mostAtOnce = 64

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
	// Soak is how long to watch the servers once the release has arrived.
	Soak time.Duration
	// Since lists commits. If there are any, a workload whose template is the same in all of them is left out.
	Since []string
	// Progress, which may be nil, is called with each look but the last.
	Progress func(*Report)
}

// Run returns the last look at the clusters. The report is nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, options Options) (*Report, diag.Findings, error) {
	w, findings, err := newWatch(ctx, p, options)
	if w == nil || err != nil {
		return nil, findings, err
	}
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	if options.Soak > 0 {
		w.each(func(_ int, c *cluster) { c.startSoak(ctx) })
	}
	wait := newWait(options, time.Now())
	for {
		started := time.Now()
		report := w.look(ctx)
		if wait.over(report, time.Now()) || ctx.Err() != nil {
			return report, nil, ctx.Err()
		}
		if options.Progress != nil {
			options.Progress(report)
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(wait.pause(started, time.Now())):
		}
	}
}

// watch is the clusters to look at.
type watch struct {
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
	w := &watch{argoNamespace: m.ArgoCD.Namespace, clusters: make([]*cluster, len(targets))}
	if named := m.ArgoCDContext(); named != "" {
		w.argo = newConnection(config, named, "", options.Timeout)
		w.head, _ = gitref.Resolve(ctx, p.Root, "HEAD") // outside git, no failed sync is known to be this commit's
	}
	contexts, revisions := m.Contexts(), map[string]string{}
	for _, region := range m.Regions {
		revisions[region.Name] = region.Revision
	}
	errs := make([]error, len(targets))
	parallel.Each(len(targets), func(i int) { w.clusters[i], errs[i] = newCluster(out, targets[i]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	for _, c := range w.clusters {
		c.revision = revisions[c.Region]
		c.connection = newConnection(config, contexts[c.place().String()], c.Server, options.Timeout)
	}
	return w, nil, w.keepChanged(ctx, p, options.Since)
}

func (w *watch) keepChanged(ctx context.Context, p *gen.Project, commits []string) error {
	var earlier []fs.FS
	for _, commit := range commits {
		then, done, err := p.OutputAt(ctx, commit)
		if err != nil {
			return err
		}
		defer done()
		earlier = append(earlier, os.DirFS(filepath.Join(then.Root, layout.Out)))
	}
	if earlier != nil {
		parallel.Each(len(w.clusters), func(i int) { w.clusters[i].keepChanged(earlier) })
	}
	return nil
}

// each works on many clusters at once.
func (w *watch) each(work func(int, *cluster)) {
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for i, c := range w.clusters {
		group.Go(func() error { work(i, c); return nil })
	}
	_ = group.Wait()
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
	w.each(func(i int, c *cluster) { parts[i] = c.look(ctx) })
	report := &Report{Clusters: len(w.clusters)}
	for _, part := range parts {
		report.Fleets = append(report.Fleets, part.Fleets...)
		report.Services = append(report.Services, part.Services...)
		report.Unreadable = append(report.Unreadable, part.Unreadable...)
	}
	judgeSoaks(report.Fleets, time.Now())
	if w.argo != nil {
		w.addSyncs(ctx, report)
	}
	return report
}

func (w *watch) addSyncs(ctx context.Context, report *Report) {
	applications, unreadable := ask(ctx, w.argo, func(ctx context.Context) (map[string]*application, error) {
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
