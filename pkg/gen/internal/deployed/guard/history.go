package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// History tells from git what a project has deployed.
type History struct {
	// Dir is the project's root.
	Dir string
	// Read returns what out/ deploys at a commit.
	Read func(ctx context.Context, commit string) ([]manifest.Inventory, error)
}

// At returns what is deployed at a ref. Moving or deleting out/ leaves the clusters as they were. So if the commit has
// no out/ in the project's folder, At reads an out/ that has been moved since, or else the folder's last out/.
func (h History) At(ctx context.Context, ref string) ([]manifest.Inventory, error) {
	commit, err := gitref.Resolve(ctx, h.Dir, ref)
	if err != nil {
		return nil, err
	}
	if deployed, err := h.Read(ctx, commit); err != nil || len(deployed) > 0 {
		return deployed, err
	}
	trees, err := gitref.MovedFrom(ctx, h.Dir, commit, layout.FromRoot(layout.Index))
	if err != nil {
		return nil, err
	}
	var moved []manifest.Inventory
	for _, tree := range trees {
		deployed, err := h.Read(ctx, tree)
		if err != nil {
			return nil, err
		}
		moved = append(moved, deployed...)
	}
	changes, err := gitref.Log(ctx, h.Dir, commit, -1, layout.Out)
	if err != nil || len(moved) > 0 {
		return moved, err
	}
	for _, change := range changes {
		if deployed, err := h.Read(ctx, change); err != nil || len(deployed) > 0 {
			return deployed, err
		}
	}
	return nil, nil
}

// Base returns the commit to judge a push or a pull request against, given the ref that CI or a user names.
// CI gives all zeros for a branch's first push, and the parent of HEAD then stands in. It is "" if HEAD has none.
func (h History) Base(ctx context.Context, ref string) (string, error) {
	firstPush := len(ref) >= 40 && strings.Trim(ref, "0") == ""
	if firstPush {
		ref = "HEAD^"
	}
	commit, err := gitref.Base(ctx, h.Dir, ref)
	switch {
	case !errors.Is(err, gitref.ErrNoCommit):
		return commit, err
	case firstPush && !gitref.IsShallow(ctx, h.Dir):
		return "", nil
	}
	return "", fmt.Errorf("%w; in CI, check out with fetch-depth: 0", err)
}

// Head returns what the last commit deploys, which is nothing if there is none. In the middle of a merge it
// adds what the other side has changed, and leaves out the workloads that the other side retired safely.
func (h History) Head(ctx context.Context) (deployed []manifest.Inventory, merging bool, err error) {
	ours, err := h.At(ctx, "HEAD")
	if errors.Is(err, gitref.ErrNoCommit) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	other, err := gitref.Resolve(ctx, h.Dir, "MERGE_HEAD")
	if errors.Is(err, gitref.ErrNoCommit) {
		return ours, false, nil
	}
	theirs, err := h.At(ctx, other)
	if err != nil {
		return nil, true, err
	}
	var base []manifest.Inventory
	if commit := gitref.MergeBase(ctx, h.Dir, "HEAD", other); commit != "" {
		base, err = h.At(ctx, commit)
	}
	if err != nil {
		return nil, true, err
	}
	retired, err := h.retiredSafely(ctx, other, manifest.WorkloadsOf(base), manifest.WorkloadsOf(theirs))
	unchanged := map[manifest.Workload]bool{}
	for _, w := range manifest.WorkloadsOf(base) {
		unchanged[w] = true
	}
	ours = without(ours, func(w manifest.Workload) bool { return retired[w.ID()] })
	return append(ours, without(theirs, func(w manifest.Workload) bool { return unchanged[w] })...), true, err
}

// retiredSafely finds the workloads that the other side of a merge changed in safe steps, although going from base to
// tip in one step would be refused. An example is a Fleet that one commit drained and a later commit removed.
func (h History) retiredSafely(
	ctx context.Context, other string, base, tip []manifest.Workload,
) (map[manifest.WorkloadID]bool, error) {
	pending, safe := map[manifest.WorkloadID]bool{}, map[manifest.WorkloadID]bool{}
	for _, d := range disruption.Between(base, tip) {
		pending[d.ID()] = true
	}
	final := map[manifest.Workload]bool{}
	for _, w := range tip {
		final[w] = true
	}
	commits, err := gitref.Log(ctx, h.Dir, "HEAD.."+other, -1, layout.Out)
	for ; err == nil && len(commits) > 0 && len(pending) > 0; commits = commits[1:] {
		var then []manifest.Inventory
		then, err = h.Read(ctx, commits[0])
		// The newest state that differs from the final one decides.
		earlier := slices.DeleteFunc(manifest.WorkloadsOf(then), func(w manifest.Workload) bool {
			return !pending[w.ID()] || final[w]
		})
		for _, w := range earlier {
			safe[w.ID()] = true
			delete(pending, w.ID())
		}
		for _, d := range disruption.Between(earlier, tip) {
			delete(safe, d.ID())
		}
	}
	return safe, err
}

func without(inventories []manifest.Inventory, drop func(manifest.Workload) bool) []manifest.Inventory {
	kept := slices.Clone(inventories)
	for i := range kept {
		kept[i].Workloads = slices.DeleteFunc(slices.Clone(kept[i].Workloads), drop)
	}
	return kept
}
