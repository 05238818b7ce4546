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
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/layout"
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
	after := map[string]*diff.Target{}
	for i := range c.after.Targets {
		after[c.after.Targets[i].Dir] = &c.after.Targets[i]
	}
	byFolder := map[string][]manifest.File{}
	for _, file := range c.out.Files {
		byFolder[path.Dir(file.Path)] = append(byFolder[path.Dir(file.Path)], file)
	}
	findings, errs := make([]diag.Findings, len(c.before.Targets)), make([]error, len(c.before.Targets))
	parallel.Each(len(errs), func(i int) {
		if old := &c.before.Targets[i]; ctx.Err() == nil {
			findings[i], errs[i] = c.build(old, after[old.Dir], byFolder)
		}
	})
	c.findings = append(c.findings, slices.Concat(findings...)...)
	return errors.Join(append(errs, ctx.Err())...)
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
	for i, target := range old.Targets {
		serverSide := old.Applications[i].Spec.HasSyncOption(argocd.ServerSideApply)
		c.before.Targets = append(c.before.Targets, diff.Target{Target: target, ServerSide: serverSide})
	}
	known := map[string]bool{}
	for _, target := range old.Targets {
		known[target.Dir] = true
	}
	for _, w := range c.before.Recorded {
		if dir := layout.ClusterDir(w.Region, w.Cluster); !known[dir] {
			known[dir] = true
			target := manifest.Target{Region: w.Region, Cluster: w.Cluster, Server: w.Server, Namespace: w.Namespace, Dir: dir}
			c.before.Targets = append(c.before.Targets, diff.Target{Target: target})
		}
	}
}

// build fills in the objects of one of the old side's clusters. now is nil if the cluster leaves git.
func (c *comparison) build(old, now *diff.Target, byFolder map[string][]manifest.File) (diag.Findings, error) {
	folders := []string{layout.Base, layout.OverlayDir(old.Region), old.Dir}
	if now != nil && !slices.ContainsFunc(folders, func(dir string) bool { return c.drifted[dir] }) {
		old.Objects = now.Objects
		return nil, nil
	}
	var err error
	if old.Objects, err = overlay.Build(c.old, old.Dir); err != nil {
		old.Unreadable = true
		return diag.Findings{unreadable(old.Dir, err)}, nil
	}
	if now == nil {
		return nil, nil
	}
	// The new side goes through Kustomize too. Otherwise what Kustomize fills in would look like a change.
	files := fstest.MapFS{}
	for _, folder := range folders {
		for _, file := range byFolder[folder] {
			files[file.Path] = &fstest.MapFile{Data: file.Data}
		}
	}
	now.Objects, err = overlay.Build(files, old.Dir)
	return nil, err
}

func unreadable(dir string, err error) diag.Finding {
	pos, cause := diag.Pos{File: dir}, err.Error()
	if failure, ok := errors.AsType[*overlay.Error](err); ok {
		pos, cause = failure.Pos, failure.Message
	}
	pos.File = path.Join(layout.Out, pos.File)
	return ruleUnreadableOutput.At(pos, "", "this cannot be compared with: "+cause)
}

func (c *comparison) regions() []string {
	var names []string
	for _, target := range slices.Concat(c.before.Targets, c.after.Targets) {
		names = append(names, target.Region)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
