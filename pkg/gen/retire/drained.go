package retire

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
)

var ruleNotDrained = diag.Rule{
	ID: "not-drained", Severity: diag.Error,
	Purpose: "A region, cluster or fleet is removed only once out/, as it is committed, shows it as draining.",
	Remedy:  "drain it, commit and push, wait for its matches to end, and then remove it",
}

// checkDrained refuses unless every Fleet that would go is draining in out/ and, inside a git
// repository, in the last commit's. What was never generated beside the rest has no matches, and may go.
func checkDrained(ctx context.Context, p *gen.Project, r *retiring) (diag.Findings, error) {
	present, err := recorded(p)
	if err != nil {
		return nil, err
	}
	shown, where := present, "out/"
	if _, inGit := gitref.PathFromRoot(p.Root); inGit {
		if shown, err = committed(ctx, p); err != nil {
			return nil, err
		}
		where = "the committed out/"
	}
	pending := func(w manifest.Workload) bool {
		return r.reaches(w) && !slices.ContainsFunc(shown, func(s manifest.Workload) bool {
			return s.Draining() && s.Kind == w.Kind && s.Name == w.Name && s.Namespace == w.Namespace && s.Server == w.Server
		})
	}
	active := func(w manifest.Workload) bool { return r.reaches(w) && !w.Draining() }
	remedy := fmt.Sprintf("run `%s`, commit and push, wait for the matches to end, and then remove it", r.command("drain"))
	switch {
	case slices.ContainsFunc(present, active):
		where = "out/"
	case len(present)+len(shown) == 0 && len(r.sites) > 0:
	case slices.ContainsFunc(present, pending), slices.ContainsFunc(shown, pending):
		remedy = "commit and push the drain by itself, and wait for the matches to end: in one commit with the removal, no cluster would see it"
	default:
		return nil, nil
	}
	n, _ := r.model.Input.Nearest(r.scope())
	message := fmt.Sprintf("%s does not show %s as draining", where, r.Subject)
	return diag.Findings{n.Finding(ruleNotDrained, message).WithRemedy(remedy)}, nil
}

// reaches reports whether a workload of some out/ is a Fleet that the retirement is about.
func (r *retiring) reaches(w manifest.Workload) bool {
	if w.Kind != "Fleet" || w.Server == manifest.PlaceholderServer {
		return false
	}
	if r.Fleet == "" {
		return w.Region == r.Region && (r.Cluster == "" || w.Cluster == r.Cluster)
	}
	return slices.ContainsFunc(r.sites, func(s site) bool {
		return s.region.Name == w.Region && s.cluster.Name == w.Cluster && slices.Contains(s.names(), w.Name)
	})
}

func (s site) names() []string {
	var names []string
	for _, f := range s.fleets {
		names = append(names, f.Name)
	}
	return names
}

// recorded returns the workloads of out/.
func recorded(p *gen.Project) ([]manifest.Workload, error) {
	snapshot, err := outdir.Scan(p.Root)
	if err != nil {
		return nil, err
	}
	return p.RecordedWorkloads(snapshot), nil
}

// committed returns the workloads of the last commit's out/.
func committed(ctx context.Context, p *gen.Project) ([]manifest.Workload, error) {
	head, done, err := p.OutputAt(ctx, "HEAD")
	if errors.Is(err, gitref.ErrNoCommit) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer done()
	return recorded(head)
}

// Rules lists what only drain and remove report.
func Rules() []diag.Rule { return []diag.Rule{ruleNotDrained} }
