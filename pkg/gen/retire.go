package gen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/gitref"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/manifest"
	"fleetgen/pkg/gen/model"
)

var ruleNotDrained = diag.Rule{
	ID: "not-drained", Severity: diag.Error,
	Purpose: "A region, cluster or fleet is removed only once out/, as it is committed, shows it as draining.",
	Remedy:  "drain it, commit and push, wait for its matches to end, and then remove it",
}

// Retirement names what to drain or remove: a region, one of its clusters, or a
// fleet in either. With a Fleet and no Region it is that fleet everywhere.
type Retirement struct{ Region, Cluster, Fleet string }

// String names the thing in a sentence.
func (r Retirement) String() string {
	place := "region " + r.Region
	if r.Region == "" {
		place = "every region"
	} else if r.Cluster != "" {
		place = "cluster " + r.Cluster + " of " + r.Region
	}
	if r.Fleet == "" {
		return place
	}
	return "fleet " + r.Fleet + " in " + place
}

// command is the command line of one of the two steps.
func (r Retirement) command(verb string) string {
	words := []string{"fleetgen region", verb, r.Region}
	if r.Region == "" {
		words[2] = "--all"
	}
	if r.Cluster != "" {
		words = append(words, "--cluster", r.Cluster)
	}
	if r.Fleet != "" {
		words = append(words, "--fleet", r.Fleet)
	}
	return strings.Join(words, " ")
}

// Retired is what drain or remove did. If Findings has errors, it did nothing.
type Retired struct {
	*Result
	Done string
	// Edited lists the files of regions/ that changed or went.
	Edited []string
	Next   []model.Step
}

// retiring is a Retirement, found in the project.
type retiring struct {
	Retirement
	model *model.Project
	sites []site
}

// site is a cluster that a retirement reaches, and the fleets that it reaches there.
type site struct {
	region  *model.Region
	cluster *model.Cluster
	// fleets has the one that was named first, and then its canary.
	fleets []*model.Fleet
}

// Drain sets state to draining, and regenerates.
func (p *Project) Drain(ctx context.Context, what Retirement) (*Retired, error) {
	return p.retire(ctx, what, false, func(r *retiring, d draft, retired *Retired) (draft, diag.Findings, error) {
		retired.Done, retired.Next = what.String()+" is draining", r.afterDrain()
		d, refusal := d.apply(r.setState(model.Draining)...)
		return d, refusal, nil
	})
}

// Remove takes something that has drained out of the input, and regenerates.
func (p *Project) Remove(ctx context.Context, what Retirement) (*Retired, error) {
	return p.retire(ctx, what, true, func(r *retiring, d draft, retired *Retired) (draft, diag.Findings, error) {
		if r.Fleet == "" && r.Cluster != "" && len(r.sites) == 1 && len(r.sites[0].region.Clusters) == 1 {
			remedy := "remove the region: " + Retirement{Region: r.Region}.command("remove")
			return d, noTarget(remedy, "%s is the only cluster of %s", r.Cluster, r.Region), nil
		}
		if refusal, err := p.checkDrained(ctx, r); err != nil || refusal != nil {
			return d, refusal, err
		}
		d, deleted, refusal := r.remove(d)
		retired.Done, retired.Next = what.String()+" is removed", r.afterRemove()
		if !deleted {
			retired.Done += `, by state: "absent", since its definition serves other input too`
		}
		return d, refusal, nil
	})
}

func (p *Project) retire(ctx context.Context, what Retirement, removing bool, step func(*retiring, draft, *Retired) (draft, diag.Findings, error)) (*Retired, error) {
	retired := &Retired{}
	result, err := p.Edit(ctx, GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.loadWhole()
		if m == nil {
			return nil, findings, err
		}
		r := &retiring{Retirement: what, model: m}
		if refusal := r.find(); refusal != nil && (!removing || !r.leftOver()) {
			return nil, refusal, nil
		}
		d, err := p.newDraft(m.Input)
		if err == nil {
			d, findings, err = step(r, d, retired)
		}
		retired.Edited = d.paths()
		return d.edits, findings, err
	})
	if err != nil || result.Findings.HasErrors() {
		return &Retired{Result: result}, err
	}
	retired.Result = result
	return retired, nil
}

// leftOver reports whether the thing is a region or a cluster that is absent, and still written down.
func (r *retiring) leftOver() bool {
	return r.Fleet == "" && r.model.Input.Get(r.scope()...) != nil
}

func (r *retiring) find() diag.Findings {
	regions := r.model.Regions
	if r.Region != "" {
		region, refusal := regionNamed(r.model, r.Region)
		if refusal != nil {
			return refusal
		}
		regions = []*model.Region{region}
	}
	var known []string
	for _, region := range regions {
		clusters, refusal := clustersNamed(region, r.Cluster)
		if refusal != nil {
			return refusal
		}
		for _, c := range clusters {
			s := site{region: region, cluster: c}
			for _, f := range c.Fleets {
				if known = append(known, f.Key); r.Fleet == "" || f.Key == r.Fleet || f.CanaryOf == r.Fleet {
					s.fleets = append(s.fleets, f)
				}
			}
			if r.Fleet == "" || len(s.fleets) > 0 {
				r.sites = append(r.sites, s)
			}
		}
	}
	if len(r.sites) > 0 {
		return nil
	}
	refusal := unknownTarget("fleet", r.Fleet, known)
	if r.Region != "" {
		refusal[0].Message += " in " + Retirement{Region: r.Region, Cluster: r.Cluster}.String()
	}
	return refusal
}

// checkDrained refuses unless every Fleet that would go is draining in out/ and, inside a git
// repository, in the last commit's. What was never generated beside the rest has no matches, and may go.
func (p *Project) checkDrained(ctx context.Context, r *retiring) (diag.Findings, error) {
	present, err := p.recorded()
	if err != nil {
		return nil, err
	}
	shown, where := present, "out/"
	if _, inGit := GitPath(p.Root); inGit {
		if shown, err = p.committed(ctx); err != nil {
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
	message := fmt.Sprintf("%s does not show %s as draining", where, r.Retirement)
	return diag.Findings{ruleNotDrained.At(n.Pos, n.Path().String(), message).WithRemedy(remedy)}, nil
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
func (p *Project) recorded() ([]manifest.Workload, error) {
	snapshot, err := outdir.Scan(p.Root)
	if err != nil {
		return nil, err
	}
	return p.previous(snapshot), nil
}

// committed returns the workloads of the last commit's out/.
func (p *Project) committed(ctx context.Context) ([]manifest.Workload, error) {
	head, done, err := p.outputAt(ctx, "HEAD")
	if errors.Is(err, gitref.ErrNoCommit) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer done()
	return head.recorded()
}
