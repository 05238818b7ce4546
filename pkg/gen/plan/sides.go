package plan

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// comparison sets up the two sides of a plan. It reads only the folders that differ, one cluster at a time.
type comparison struct {
	old fs.FS
	out *gen.Output
	// drifted holds every folder of out/ that has, at any depth, a file that differs.
	drifted map[string]bool

	before, after diff.Side
	// mutex guards findings, costs and err, which reading a folder may add to.
	mutex    sync.Mutex
	findings diag.Findings
	costs    []CostChange
	err      error
}

func newComparison(old *gen.Project, recorded []manifest.Workload, out *gen.Output, drift []gen.Drift) *comparison {
	c := &comparison{old: os.DirFS(filepath.Join(old.Root, layout.Out)), out: out, drifted: map[string]bool{}}
	c.before.Recorded = recorded
	for _, d := range drift {
		for dir := path.Dir(strings.TrimPrefix(d.Path, layout.Out+"/")); dir != "."; dir = path.Dir(dir) {
			c.drifted[dir] = true
		}
	}
	return c
}

// changes compares the two sides.
func (c *comparison) changes(ctx context.Context) ([]diff.Change, error) {
	now, err := gen.ExpandArgo(c.out.Argo)
	if err != nil {
		return nil, err
	}
	c.after.Argo, c.after.Recorded = slices.Concat(now.Argo, now.Expanded), manifest.WorkloadsOf(c.out.Inventories)
	byFolder := map[string][]manifest.File{}
	for _, file := range c.out.Files {
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			byFolder[dir] = append(byFolder[dir], file)
		}
	}
	for _, target := range c.out.Targets {
		// A MapFS goes through all its files to find a folder, so each cluster gets a small one.
		files, overlayDir := fstest.MapFS{}, layout.OverlayDir(target.Region)
		for _, file := range slices.Concat(byFolder[layout.Base], byFolder[overlayDir], byFolder[target.Dir]) {
			files[file.Path] = &fstest.MapFile{Data: file.Data}
		}
		// The new side is read from its files too, so that both have been through the same steps.
		read := c.reader(ctx, files, target, 1, func(err error) { c.err = err })
		c.after.Targets = append(c.after.Targets, diff.Target{Target: target, Read: read})
	}
	c.readArgo(now)
	for i := range c.before.Targets {
		old := &c.before.Targets[i]
		old.Unchanged = !c.drifted[layout.Base] && !c.drifted[layout.OverlayDir(old.Region)] && !c.drifted[old.Dir]
		old.Read = c.reader(ctx, c.old, old.Target, -1, func(err error) {
			c.findings = append(c.findings, unreadable(old.Dir, err))
		})
	}
	changes := diff.Compare(c.before, c.after)
	return changes, errors.Join(c.err, ctx.Err())
}

// reader returns a function that builds a cluster's folder and counts its cost, or calls failed.
func (c *comparison) reader(
	ctx context.Context, out fs.FS, target manifest.Target, sign float64, failed func(error),
) func() ([]*manifest.Object, bool) {
	return func() ([]*manifest.Object, bool) {
		if ctx.Err() != nil {
			return nil, false
		}
		objects, err := overlay.Build(out, target.Dir)
		c.addCost(target, objects, sign)
		if err != nil {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			failed(err)
		}
		return objects, err == nil
	}
}

// readArgo finds the old side's clusters: in out/argocd or, where that fails, in the index.
func (c *comparison) readArgo(now gen.Deployed) {
	old := now
	if c.drifted[layout.ArgoCD] {
		var err error
		if old, err = gen.ReadArgo(c.old); err != nil {
			c.findings = append(c.findings, unreadable(layout.ArgoCD, err))
			old = gen.Deployed{Argo: now.Argo, Expanded: now.Expanded}
		}
	}
	c.before.Argo = slices.Concat(old.Argo, old.Expanded)
	known := map[string]bool{}
	for i, target := range old.Targets {
		known[target.Dir] = true
		serverSide := old.Applications[i].Spec.HasSyncOption(argocd.ServerSideApply)
		c.before.Targets = append(c.before.Targets, diff.Target{Target: target, ServerSide: serverSide})
	}
	for _, w := range c.before.Recorded {
		if dir := layout.ClusterDir(w.Region, w.Cluster); !known[dir] {
			known[dir] = true
			target := manifest.Target{Region: w.Region, Cluster: w.Cluster, Server: w.Server, Namespace: w.Namespace, Dir: dir}
			c.before.Targets = append(c.before.Targets, diff.Target{Target: target})
		}
	}
}

func unreadable(dir string, err error) diag.Finding {
	pos, cause := diag.Pos{File: dir}, err.Error()
	if failure, ok := errors.AsType[*overlay.Error](err); ok {
		pos, cause = failure.Pos, failure.Message
	}
	pos.File = path.Join(layout.Out, pos.File)
	return ruleUnreadableOutput.At(pos, "", "this part of the earlier out/ does not build: "+cause)
}

func (c *comparison) regions() []string {
	var names []string
	for _, target := range slices.Concat(c.before.Targets, c.after.Targets) {
		names = append(names, target.Region)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
