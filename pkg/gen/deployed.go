package gen

import (
	"context"
	"os"
	"path/filepath"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

var ruleNoHistory = diag.Rule{
	ID: "unreadable-history", Severity: diag.Warning,
	Purpose: "Inside a git repository the last commit can be read, so that the refusals also hold against it.",
	Remedy:  "install git, or correct what it reports",
}

// Inventories returns what the project's out/ deploys. It builds the folders only if the index does not tell.
func (p *Project) Inventories(snapshot *outdir.Snapshot) []manifest.Inventory {
	inventories, complete := snapshot.Inventories()
	if !complete {
		deployed, _ := ReadOutput(os.DirFS(filepath.Join(p.Root, layout.Out))) // what does not build is unknown
		for _, target := range deployed.Targets {
			inventories = append(inventories, target.Inventory())
		}
	}
	return inventories
}

// History reads what out/ deployed at earlier commits.
func (p *Project) History() guard.History { return guard.History{Dir: p.Root, Read: p.inventoriesAt} }

func (p *Project) inventoriesAt(ctx context.Context, commit string) ([]manifest.Inventory, error) {
	index, err := gitref.Read(ctx, p.Root, commit, outdir.IndexPaths()...)
	if err != nil {
		return nil, err
	}
	snapshot, err := outdir.FromFiles(index)
	if err != nil {
		return nil, err
	}
	if inventories, complete := snapshot.Inventories(); complete {
		return inventories, nil
	}
	then, done, err := p.OutputAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	defer done()
	return then.Inventories(snapshot), nil
}

// Baseline returns all that may be running: what out/ deploys on disk and, inside git, at the last commit.
func (p *Project) Baseline(ctx context.Context, snapshot *outdir.Snapshot) ([]manifest.Inventory, diag.Findings) {
	if _, inGit := gitref.PathFromRoot(p.Root); !inGit {
		return p.Inventories(snapshot), nil
	}
	committed, merging, err := p.History().Head(ctx)
	switch {
	case err != nil:
		message := "the refusals cannot compare with the last commit: " + err.Error()
		return p.Inventories(snapshot), diag.Findings{ruleNoHistory.At(diag.Pos{File: layout.Out}, "", message)}
	case merging, snapshot.Conflicted() && committed != nil:
		return committed, nil // out/ is a mix of two commits, which was never deployed
	}
	return append(p.Inventories(snapshot), committed...), nil
}

// deployed is Baseline for a caller that has no snapshot. It returns nothing if out/ cannot be read.
func (p *Project) deployed() []manifest.Inventory {
	snapshot, err := outdir.Scan(p.Root)
	if err != nil {
		return nil
	}
	deployed, _ := p.Baseline(context.Background(), snapshot)
	return deployed
}
