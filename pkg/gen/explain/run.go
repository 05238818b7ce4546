package explain

import (
	"cmp"
	"encoding/json"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/tree"
)

// Question is what explain is asked. Cluster and Field may be empty.
type Question struct{ Region, Cluster, Workload, Field string }

// Run traces a workload's values, once for each set of clusters on which they agree.
// It does not check the rendered objects, so it can also trace a value that generate refuses.
func Run(p *gen.Project, q Question) ([]Explanation, diag.Findings, error) {
	m, findings, err := p.LoadValid()
	if m == nil {
		return nil, findings, err
	}
	region, refusal := lookup.Region(m, q.Region)
	if refusal != nil {
		return nil, refusal, nil
	}
	clusters, refusal := lookup.Clusters(region, q.Cluster)
	if refusal != nil {
		return nil, refusal, nil
	}
	var explanations []Explanation
	var seen, workloads, paths []string
	for _, c := range clusters {
		for _, s := range subjectsOf(region, c, render.Renderer{Project: m}.Render(region, c).Objects) {
			workloads = append(workloads, s.Key)
			if s.Key != q.Workload {
				continue
			}
			e := Explanation{Region: region.Name, Revision: region.Revision, Kind: s.Kind, Workload: s.Key}
			e.Fields = s.fields(q.Field)
			content, _ := json.Marshal(e) // trees always encode
			if !slices.Contains(seen, string(content)) {
				seen, explanations = append(seen, string(content)), append(explanations, e)
			}
			same := &explanations[slices.Index(seen, string(content))]
			same.Clusters, paths = append(same.Clusters, c.Name), append(paths, s.fieldNames()...)
		}
	}
	switch {
	case len(explanations) == 0:
		return nil, notRunThere(m, region, clusters[0], q.Workload, workloads), nil
	case !slices.ContainsFunc(explanations, func(e Explanation) bool { return len(e.Fields) > 0 }):
		remedy := cmp.Or(diag.Suggest(q.Field, paths), "leave the field out, to see all that is set")
		return nil, lookup.Refuse(remedy, "no layer sets %s for %s in %s", q.Field, q.Workload, region.Name), nil
	}
	return explanations, nil, nil
}

// notRunThere points to the line that takes a workload out of a cluster, if there is one.
func notRunThere(
	m *model.Project, region *model.Region, c *model.Cluster, workload string, known []string,
) diag.Findings {
	own := m.Input.Get("regions", region.Name)
	environment := m.Input.Get("environments", region.Environment)
	for _, scope := range []*tree.Node{own.Get("clusters", c.Name), own, environment, m.Input} {
		for _, collection := range []string{"fleets", "services", "secrets", "configs"} {
			n, _ := scope.Nearest(tree.Path{collection, workload, "state"})
			removed := n != nil && n.Kind == tree.Null && n.Key != "state" && m.Input.Has(collection, workload)
			if !removed && n.Str() == "" && collection == "fleets" && m.Input.Has(collection, workload) {
				n = scope.Get("allFleets", "state")
			}
			if removed || n.Str() == string(model.Absent) {
				finding := n.Finding(lookup.Rule, "this takes "+workload+" out of "+region.Name)
				return diag.Findings{finding.WithRemedy("ask about a region that runs it")}
			}
		}
	}
	for _, collection := range []string{"fleets", "services", "configs"} {
		n := cmp.Or(m.Input.Get(collection, workload), environment.Get(collection, workload))
		if n != nil && region.Revision != "" {
			finding := n.Finding(lookup.Rule, workload+" is not in revision "+region.Revision+", which "+region.Name+" runs")
			return diag.Findings{finding.WithRemedy("promote the region first")}
		}
	}
	refusal := lookup.Unknown("fleet, service, secret or config", workload, known)
	refusal[0].Message += " in " + region.Name
	return refusal
}
