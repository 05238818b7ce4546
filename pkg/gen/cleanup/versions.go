package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// version is out/ as it is in one place. An object that any version has is not deleted.
type version struct {
	// reason is why an object stays that only this version has. It is empty for the working out/.
	reason   string
	out      fs.FS
	deployed gen.Deployed
	// targets lists the deployed targets by their canonical server, and also by their Application.
	targets map[string][]manifest.Target
}

// readVersions reads out/ as it is on disk, in the last commit, and where Argo CD reads it.
// Without the last, a checkout that is ahead or behind would take a live Fleet for an orphan.
func (c *cleanup) readVersions(ctx context.Context) error {
	head, err := gitref.Resolve(ctx, c.project.Root, "HEAD")
	if err != nil {
		return fmt.Errorf("cleanup compares with the committed out/, and there is none: %w", err)
	}
	if c.followed.commit, err = c.askFollowed(ctx); err != nil {
		return err
	}
	if err := c.addVersion(c.project.Root, ""); err != nil {
		return err
	}
	reasons := []string{
		"the last commit still has it; commit and push first",
		fmt.Sprintf("commit %.7s, which Argo CD follows, has it; push or pull first", c.followed.commit),
	}
	for i, commit := range slices.Compact([]string{head, cmp.Or(c.followed.commit, head)}) {
		root := filepath.Join(c.scratch, commit)
		if err := os.Mkdir(root, 0o700); err != nil {
			return err
		}
		if err := gitref.Extract(ctx, c.project.Root, commit, layout.Out, root); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(root, layout.Out, layout.ArgoCD)); err != nil {
			return fmt.Errorf("commit %.7s has no out/, so everything would look left over; commit and push it", commit)
		}
		if err := c.addVersion(root, reasons[i]); err != nil {
			return fmt.Errorf("commit %.7s: %w", commit, err)
		}
	}
	return nil
}

func (c *cleanup) addVersion(root, reason string) (err error) {
	v := version{reason: reason, out: os.DirFS(filepath.Join(root, layout.Out)), targets: map[string][]manifest.Target{}}
	if v.deployed, err = gen.ReadArgo(v.out); err != nil {
		return fmt.Errorf("out/argocd: %w", err)
	}
	for _, target := range v.deployed.Targets {
		for _, key := range []string{manifest.CanonicalServer(target.Server), target.Application} {
			v.targets[key] = append(v.targets[key], target)
		}
	}
	c.versions = append(c.versions, v)
	return nil
}

// landingOn lists the targets whose objects land on a site. An Application may have had another address for it.
func (v version) landingOn(s *site) []manifest.Target {
	var targets []manifest.Target
	for _, server := range s.servers {
		targets = append(targets, v.targets[server]...)
	}
	if len(targets) == 0 && !s.departed {
		targets = append(targets, v.targets[s.Application]...)
	}
	return slices.DeleteFunc(targets, func(t manifest.Target) bool { return t.Namespace != s.Namespace })
}

// objectKey identifies an object inside one namespace.
type objectKey struct{ group, kind, name string }

// wanted maps each object that some version deploys to a site to the reason of the first such version.
func (c *cleanup) wanted(s *site) (map[objectKey]string, error) {
	reasons := map[objectKey]string{}
	for _, v := range slices.Backward(c.versions) {
		for _, target := range v.landingOn(s) {
			objects, err := overlay.Build(v.out, target.Dir)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", layout.FromRoot(target.Dir), err)
			}
			for _, o := range objects {
				reasons[objectKey{o.GroupKind().Group, o.Kind, o.Name}] = v.reason
			}
		}
	}
	return reasons, nil
}
