package gen

import (
	"context"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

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
