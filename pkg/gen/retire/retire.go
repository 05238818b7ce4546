// Package retire takes a region, a cluster or a fleet out of service in two steps: drain, and then remove.
// Resume undoes the first step.
package retire

import (
	"context"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// Rules lists what only drain and remove report.
func Rules() []diag.Rule { return []diag.Rule{ruleNotDrained, ruleUncommitted} }

// Subject names what to drain or remove: a region, one of its clusters, or a
// fleet in either. With a Fleet and no Region it is that fleet everywhere.
type Subject struct{ Region, Cluster, Fleet string }

// String names the subject in a sentence.
func (r Subject) String() string {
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

// command is the command line of a step, such as drain.
func (r Subject) command(verb string) string {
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

// Result is what drain, resume or remove did. If Findings has errors, it did nothing.
type Result struct {
	*gen.Result
	Done string `json:"done,omitempty"`
	// Edited lists the files of regions/ that changed, and Deleted those that are gone.
	Edited  []string `json:"edited"`
	Deleted []string `json:"deleted,omitempty"`
	Next    []Step   `json:"next"`
}

// retirement is a Subject, found in the project.
type retirement struct {
	Subject
	model *model.Project
	sites []site
	// committed holds the files of regions/ at the last commit, while something is removed.
	committed map[string][]byte
	// deployed is true if the committed out/ has any of the Fleets that are removed.
	deployed bool
}

// site is a cluster that a retirement reaches, and the fleets that it reaches there.
type site struct {
	region  *model.Region
	cluster *model.Cluster
	// fleets has the one that was named first, and then its canary.
	fleets []*model.Fleet
}

// Drain sets state to draining, and regenerates.
func Drain(ctx context.Context, p *gen.Project, what Subject) (*Result, error) {
	drain := func(r *retirement, d gen.Draft, retired *Result) (gen.Draft, diag.Findings, error) {
		retired.Done, retired.Next = what.String()+" is draining", r.afterDrain()
		d, refusal := d.Apply(r.setState(model.Draining)...)
		return d, refusal, nil
	}
	return retire(ctx, p, what, false, drain)
}

// Resume undoes a drain, and regenerates.
func Resume(ctx context.Context, p *gen.Project, what Subject) (*Result, error) {
	resume := func(r *retirement, d gen.Draft, resumed *Result) (gen.Draft, diag.Findings, error) {
		d, refusal := d.Apply(r.undoDrain()...)
		if refusal != nil {
			return d, refusal, nil
		}
		m, findings, err := p.With(d.Edits...).LoadValid()
		if m == nil {
			return d, findings, err
		}
		after := &retirement{Subject: what, model: m}
		if refusal := after.find(); refusal != nil {
			return d, refusal, nil
		}
		others, anyActive := after.otherDrains()
		if !anyActive && len(others) > 0 {
			return d, lookup.Refuse("run `"+others[0].command("resume")+"`", "%s is draining", others[0]), nil
		}
		resumed.Done, resumed.Next = what.String()+" is active", after.afterResume(others)
		return d, nil, nil
	}
	return retire(ctx, p, what, false, resume)
}

// otherDrains lists the drains that keep a fleet of the subject draining, and reports whether any fleet is active.
func (r *retirement) otherDrains() (drains []Subject, anyActive bool) {
	for _, s := range r.sites {
		for _, f := range s.fleets {
			drain := Subject{Region: s.region.Name}
			switch {
			case f.State != model.Draining:
				anyActive = true
				continue
			case s.region.State == model.Draining:
			case s.cluster.State == model.Draining:
				drain.Cluster = s.cluster.Name
			case f.CanaryOf != "" && f.Source.Str("state") != string(model.Draining):
				drain.Fleet = f.CanaryOf
			default:
				drain.Fleet = f.Key
			}
			if !slices.Contains(drains, drain) {
				drains = append(drains, drain)
			}
		}
	}
	return drains, anyActive
}

// Remove takes something that has drained out of the input, and regenerates.
func Remove(ctx context.Context, p *gen.Project, what Subject) (*Result, error) {
	remove := func(r *retirement, d gen.Draft, retired *Result) (gen.Draft, diag.Findings, error) {
		if r.Fleet == "" && r.Cluster != "" && len(r.sites) == 1 && len(r.sites[0].region.Clusters) == 1 {
			remedy := "remove the region: " + Subject{Region: r.Region}.command("remove")
			return d, lookup.Refuse(remedy, "%s is the only cluster of %s", r.Cluster, r.Region), nil
		}
		if refusal, err := r.checkDrained(ctx, p); err != nil || refusal != nil {
			return d, refusal, err
		}
		var err error
		if r.committed, err = committedInput(ctx, p, d.Sources); err != nil {
			return d, nil, err
		}
		sources := d.Sources
		d, deleted, refusal := r.remove(d)
		if refusal == nil {
			refusal = r.checkNothingIsLost(sources, d.Edits)
		}
		if r.Fleet == "" && r.Cluster == "" {
			d.Edits = append(d.Edits, r.model.Revisions.Forget(r.Region)...)
		}
		retired.Done, retired.Next = what.String()+" is removed", r.afterRemove()
		if !deleted {
			retired.Done += `, by state: "absent", since its definition serves other input too`
		}
		return d, refusal, nil
	}
	return retire(ctx, p, what, true, remove)
}

func retire(
	ctx context.Context, p *gen.Project, what Subject, removing bool,
	step func(*retirement, gen.Draft, *Result) (gen.Draft, diag.Findings, error),
) (*Result, error) {
	retired := &Result{}
	result, err := p.Edit(ctx, gen.GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		m, findings, err := p.LoadValid()
		if m == nil {
			return nil, findings, err
		}
		r := &retirement{Subject: what, model: m}
		if refusal := r.find(); refusal != nil && (!removing || !r.leftOver()) {
			return nil, refusal, nil
		}
		d, err := p.NewDraft(m.Input)
		if err == nil {
			d, findings, err = step(r, d, retired)
		}
		retired.Edited, retired.Deleted = d.Paths()
		return d.Edits, findings, err
	})
	if err != nil || result.Findings.HasErrors() {
		return &Result{Result: result}, err
	}
	retired.Result = result
	return retired, nil
}

// leftOver reports whether the subject is a region or a cluster that is absent, and still written down.
func (r *retirement) leftOver() bool {
	return r.Fleet == "" && r.model.Input.Get(r.scope()...) != nil
}

func (r *retirement) find() diag.Findings {
	regions := r.model.Regions
	if r.Region != "" {
		region, refusal := lookup.Region(r.model, r.Region)
		if refusal != nil {
			return refusal
		}
		regions = []*model.Region{region}
	}
	var known []string
	for _, region := range regions {
		clusters, refusal := lookup.Clusters(region, r.Cluster)
		if refusal != nil {
			return refusal
		}
		for _, c := range clusters {
			s := site{region: region, cluster: c}
			for _, f := range c.Fleets {
				known = append(known, f.Key)
				if r.Fleet == "" || f.Key == r.Fleet || f.CanaryOf == r.Fleet {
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
	refusal := lookup.Unknown("fleet", r.Fleet, known)
	if r.Region != "" {
		refusal[0].Message += " in " + Subject{Region: r.Region, Cluster: r.Cluster}.String()
	}
	return refusal
}
