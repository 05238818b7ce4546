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
	"testing/fstest"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/render"
)

// comparison reads the two sides of a plan. Kustomize is most of the cost, so it builds only what differs.
type comparison struct {
	old fs.FS
	out *gen.Output
	// drifted holds every folder of out/ that has, at any depth, a file that differs.
	drifted map[string]bool

	before, after diff.Side
	findings      diag.Findings
}

func newComparison(old *gen.Project, recorded []manifest.Workload, out *gen.Output, drift []manifest.Drift) *comparison {
	c := &comparison{old: os.DirFS(filepath.Join(old.Root, outdir.Name)), out: out, drifted: map[string]bool{}}
	c.before.Recorded = recorded
	for _, d := range drift {
		for dir := path.Dir(strings.TrimPrefix(d.Path, outdir.Name+"/")); dir != "."; dir = path.Dir(dir) {
			c.drifted[dir] = true
		}
	}
	return c
}

func (c *comparison) read(ctx context.Context) error {
	now, err := gen.ExpandArgo(c.out.Argo)
	if err != nil {
		return err
	}
	c.after.Argo = slices.Concat(now.Argo, now.Expanded)
	for _, target := range c.out.Targets {
		c.after.Targets = append(c.after.Targets, diff.Target{Target: target})
	}
	c.readArgo(now)
	for i := range c.before.Targets {
		if err := errors.Join(ctx.Err(), c.build(&c.before.Targets[i])); err != nil {
			return err
		}
	}
	return nil
}

// readArgo finds the old side's clusters: in out/argocd or, where that fails, in the index.
func (c *comparison) readArgo(now gen.Deployed) {
	old := now
	if c.drifted["argocd"] {
		var err error
		if old, err = gen.ReadArgo(c.old); err != nil {
			c.unreadable("argocd", err)
			old = gen.Deployed{Argo: now.Argo, Expanded: now.Expanded}
		}
	}
	c.before.Argo = slices.Concat(old.Argo, old.Expanded)
	for i, target := range old.Targets {
		serverSide := old.Applications[i].Spec.HasSyncOption(argocd.ServerSideApply)
		c.before.Targets = append(c.before.Targets, diff.Target{Target: target, ServerSide: serverSide})
	}
	for _, w := range c.before.Recorded {
		dir := render.ClusterDir(w.Region, w.Cluster)
		if !slices.ContainsFunc(c.before.Targets, func(t diff.Target) bool { return t.Dir == dir }) {
			target := manifest.Target{Region: w.Region, Cluster: w.Cluster, Server: w.Server, Namespace: w.Namespace, Dir: dir}
			c.before.Targets = append(c.before.Targets, diff.Target{Target: target})
		}
	}
}

// build fills in the objects of one of the old side's clusters.
func (c *comparison) build(old *diff.Target) error {
	folders := []string{"base", path.Join("overlays", old.Region), old.Dir}
	i := slices.IndexFunc(c.after.Targets, func(t diff.Target) bool { return t.Dir == old.Dir })
	if i >= 0 && !slices.ContainsFunc(folders, func(dir string) bool { return c.drifted[dir] }) {
		old.Objects = c.after.Targets[i].Objects
		return nil
	}
	var err error
	if old.Objects, err = overlay.Build(c.old, old.Dir); err != nil {
		old.Unreadable = true
		c.unreadable(old.Dir, err)
		return nil
	}
	if i < 0 {
		return nil
	}
	// The new side goes through Kustomize too, or what that fills in would look like a change.
	files := fstest.MapFS{}
	for _, file := range c.out.Files {
		if slices.Contains(folders, path.Dir(file.Path)) {
			files[file.Path] = &fstest.MapFile{Data: file.Data}
		}
	}
	c.after.Targets[i].Objects, err = overlay.Build(files, old.Dir)
	return err
}

func (c *comparison) unreadable(dir string, err error) {
	pos, cause := diag.Pos{File: dir}, err.Error()
	if failure, ok := errors.AsType[*overlay.Error](err); ok {
		pos, cause = failure.Pos, failure.Message
	}
	pos.File = path.Join(outdir.Name, pos.File)
	c.findings = append(c.findings, ruleUnreadableOutput.At(pos, "", "this cannot be compared with: "+cause))
}

func (c *comparison) regions() []string {
	var names []string
	for _, target := range slices.Concat(c.before.Targets, c.after.Targets) {
		names = append(names, target.Region)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
