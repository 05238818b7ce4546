package rollback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// change is a commit that gave one container another build.
type change struct {
	key, commit string
	// before lists what the region's clusters ran until then, as a pin would name it.
	before []string
	// wasRollback is true if the commit added a rollback's hold, so that before is the build that was at fault.
	wasRollback bool
}

// lastChanges finds the newest commit that changed the region's builds or, for named workloads, that of each.
//
// It reads out/ and not the input, because that is what was deployed, and an old input may no longer evaluate.
// It follows first parents, so a merge counts as one change, as it did for Argo CD.
func lastChanges(
	ctx context.Context, root string, region *model.Region, names []string,
) ([]change, diag.Findings, error) {
	folders := []string{layout.OverlayDir(region.Name), layout.ClusterDir(region.Name, "")}
	commits, err := gitref.Changed(ctx, root, "image: ", layout.FromRoot(folders[0]), layout.FromRoot(folders[1]))
	if err != nil {
		return nil, refuse("there is no history to go back in: %v", err), nil
	}
	h := history{ctx: ctx, root: root, region: region, folders: append(folders, layout.Base)}
	var found []change
	open := slices.Clone(names)
	for _, commit := range commits {
		changes, err := h.changesOf(commit)
		if err != nil {
			return nil, nil, err
		}
		if len(names) == 0 && len(changes) > 0 {
			return changes, nil, nil
		}
		for _, c := range changes {
			if slices.ContainsFunc(open, c.concerns) {
				found = append(found, c)
			}
		}
		open = slices.DeleteFunc(open, func(name string) bool {
			return slices.ContainsFunc(changes, func(c change) bool { return c.concerns(name) })
		})
		if len(names) > 0 && len(open) == 0 {
			return found, nil, nil
		}
	}
	what := "region " + region.Name
	if len(open) > 0 {
		what = strings.Join(open, ", ") + " in " + what
	}
	refusal := refuse("git has no earlier build of %s", what)
	if gitref.IsShallow(ctx, root) {
		refusal[0].Remedy = "this clone is shallow; run `git fetch --unshallow`"
	}
	return nil, refusal, nil
}

// concerns reports whether the change is to that container, or to a sidecar of that workload.
func (c change) concerns(name string) bool {
	return c.key == name || strings.HasPrefix(c.key, model.SidecarPin(name, ""))
}

// history reads one region's part of out/ at any commit.
type history struct {
	ctx     context.Context
	root    string
	region  *model.Region
	folders []string
}

// slot is where a container is in out/.
type slot struct{ cluster, kind, name, container string }

// changesOf compares a commit with its parent, for the containers that the region has today.
func (h history) changesOf(commit string) ([]change, error) {
	parent, err := gitref.Resolve(h.ctx, h.root, commit+"^")
	if errors.Is(err, gitref.ErrNoCommit) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	before, errBefore := h.images(parent)
	after, errAfter := h.images(commit)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, err
	}
	var changes []change
	byKey := h.region.BuildsByKey()
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		c, changed := change{key: key, commit: commit}, false
		for _, b := range byKey[key] {
			at := slot{b.Cluster, b.Kind, b.Owner.Name, b.Container}
			was, is := manifest.SplitImage(before[at]), manifest.SplitImage(after[at])
			if before[at] == "" || after[at] == "" {
				changed = changed || b.CanaryOf != "" && after[at] != "" // a new canary is a new build too
				continue
			}
			changed = changed || was.Base() != is.Base() || was.Version != is.Version
			c.before = append(c.before, originalName(b, was, is))
		}
		if changed {
			c.before = slices.Compact(slices.Sorted(slices.Values(c.before)))
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return nil, nil
	}
	return changes, h.markRollback(changes, parent, commit)
}

// markRollback notes whether the commit added the hold that a rollback sets.
func (h history) markRollback(changes []change, parent, commit string) error {
	added, err := gitref.Added(h.ctx, h.root, parent, commit, gen.InputDir)
	hold := regexp.MustCompile(`(?m)(^|[\s{,"'])` + regexp.QuoteMeta(h.region.Name) + `["']?: *["']?` + holdPrefix)
	for i := range changes {
		changes[i].wasRollback = hold.MatchString(added)
	}
	return err
}

// originalName returns the name of the earlier image without any mirror, given the images of out/ around a change.
func originalName(b model.Build, was, is manifest.Image) string {
	// Today's name fits, unless an edit that is not committed has moved the container to another repository.
	if today := manifest.SplitImage(b.Image); was.Repository == is.Repository && today.Base() == is.Base() {
		return today.Repository + was.Version
	}
	for _, original := range slices.Sorted(maps.Keys(b.Mirrors)) {
		if rest, mirrored := strings.CutPrefix(was.String(), b.Mirrors[original]+"/"); mirrored {
			return original + "/" + rest
		}
	}
	return was.String()
}

// images lists the image of every container at a commit. A cluster that the commit lacks has none.
func (h history) images(commit string) (map[slot]string, error) {
	out, err := gitref.Folder(h.ctx, h.root, commit, layout.Out, h.folders...)
	if err != nil {
		return nil, err
	}
	images := map[slot]string{}
	for _, c := range h.region.Clusters {
		dir := layout.ClusterDir(h.region.Name, c.Name)
		if _, err := fs.Stat(out, dir); err != nil {
			continue
		}
		objects, err := overlay.Build(out, dir)
		if err != nil {
			return nil, fmt.Errorf("%s at commit %.7s: %w", layout.FromRoot(dir), commit, err)
		}
		for _, o := range objects {
			pod := o.Node.Get(manifest.PodSpecPath(o)...)
			for _, container := range slices.Concat(pod.Get("containers").Children(), pod.Get("initContainers").Children()) {
				images[slot{c.Name, o.Kind, o.Name, container.Str("name")}] = container.Str("image")
			}
		}
	}
	return images, nil
}
