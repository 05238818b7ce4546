// Package lookup finds what a command's arguments name in a project, or says why it cannot.
package lookup

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// Rule is the rule for an argument that names nothing.
var Rule = diag.Rule{
	ID: "unknown-target", Severity: diag.Error,
	Purpose: "A command names a region, cluster, wave, workload or field that exists.",
	Remedy:  "`fleetgen region list` and `fleetgen promote` show what there is",
}

// Refuse refuses a command's argument.
func Refuse(remedy, format string, args ...any) diag.Findings {
	return diag.Findings{Rule.At(diag.Pos{}, "", fmt.Sprintf(format, args...)).WithRemedy(remedy)}
}

// Unknown refuses a name, and suggests the closest of the known ones.
func Unknown(what, name string, known []string) diag.Findings {
	return Refuse(diag.Suggest(name, slices.Compact(slices.Sorted(slices.Values(known)))), "there is no %s %q", what, name)
}

// Region finds a region that runs something.
func Region(m *model.Project, name string) (*model.Region, diag.Findings) {
	if region := m.Region(name); region != nil {
		return region, nil
	}
	if n := m.Input.Get("regions", name); n != nil {
		n = cmp.Or(n.Get("state"), n)
		return nil, diag.Findings{n.Finding(Rule, "region "+name+" is absent")}
	}
	return nil, Unknown("region", name, m.Input.Get("regions").Keys())
}

// Clusters finds one cluster of a region or, for "", all of them.
func Clusters(region *model.Region, name string) ([]*model.Cluster, diag.Findings) {
	var known []string
	for _, c := range region.Clusters {
		known = append(known, c.Name)
		if c.Name == name {
			return []*model.Cluster{c}, nil
		}
	}
	if name != "" {
		return nil, Refuse(diag.Suggest(name, known), "region %s has no cluster %q", region.Name, name)
	}
	return region.Clusters, nil
}
