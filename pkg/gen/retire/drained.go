package retire

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/manifest"
)

var ruleNotDrained = diag.Rule{
	ID: "not-drained", Severity: diag.Error,
	Purpose: "A region, cluster or fleet is removed only once out/, as it is committed, shows it as draining.",
	Remedy:  "drain it, commit and push, wait for its matches to end, and then remove it",
}

// checkDrained refuses unless every Fleet that would go is draining in out/ and, inside a git
// repository, in the last commit. A Fleet that neither has was never deployed, and may go. It sets r.deployed.
func (r *retirement) checkDrained(ctx context.Context, p *gen.Project) (diag.Findings, error) {
	snapshot, err := outdir.Scan(p.Root)
	if err != nil {
		return nil, err
	}
	present := manifest.WorkloadsOf(p.Inventories(snapshot))
	shown, where := present, "out/"
	if _, inGit := gitref.PathFromRoot(p.Root); inGit {
		committed, err := p.History().At(ctx, "HEAD")
		if err != nil && !errors.Is(err, gitref.ErrNoCommit) {
			return nil, err
		}
		shown, where = manifest.WorkloadsOf(committed), "the committed out/"
	}
	draining := map[manifest.WorkloadID]bool{}
	for _, w := range shown {
		draining[w.ID()] = w.Draining()
	}
	affected := r.affects()
	r.deployed = slices.ContainsFunc(shown, affected)
	pending := func(w manifest.Workload) bool { return affected(w) && !draining[w.ID()] }
	active := func(w manifest.Workload) bool { return affected(w) && !w.Draining() }
	remedy := fmt.Sprintf("run `%s`, commit and push, wait for the matches to end, and then remove it", r.command("drain"))
	switch {
	case slices.ContainsFunc(present, active):
		where = "out/"
	case len(present)+len(shown) == 0 && len(r.sites) > 0:
	case slices.ContainsFunc(present, pending), slices.ContainsFunc(shown, pending):
		remedy = "commit and push the drain by itself, and wait for the matches to end: " +
			"in one commit with the removal, no cluster would see it"
	default:
		return nil, nil
	}
	n, _ := r.model.Input.Nearest(r.scope())
	message := fmt.Sprintf("%s does not show %s as draining", where, r.Subject)
	return diag.Findings{n.Finding(ruleNotDrained, message).WithRemedy(remedy)}, nil
}

// affects returns a test of whether a workload of some out/ is a Fleet that the retirement is about.
func (r *retirement) affects() func(manifest.Workload) bool {
	fleets := map[[3]string]bool{}
	for _, s := range r.sites {
		for _, f := range s.fleets {
			fleets[[3]string{s.region.Name, s.cluster.Name, f.Name}] = true
		}
	}
	return func(w manifest.Workload) bool {
		switch {
		case w.Kind != "Fleet" || w.Server == manifest.PlaceholderServer:
			return false
		case r.Fleet == "":
			return w.Region == r.Region && (r.Cluster == "" || w.Cluster == r.Cluster)
		}
		return fleets[[3]string{w.Region, w.Cluster, w.Name}]
	}
}
