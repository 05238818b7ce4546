package gen

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

var ruleUnknownTarget = diag.Rule{
	ID: "unknown-target", Severity: diag.Error,
	Purpose: "A command names a region, cluster, wave, workload or field that exists.",
	Remedy:  "`fleetgen region list` and `fleetgen promote` show what there is",
}

// OperationRules lists what plan, promote, explain, capacity, and region drain and remove report.
func OperationRules() []diag.Rule {
	return []diag.Rule{ruleUnknownTarget, ruleEditByHand, ruleEarlierWave, ruleNoPromotion, ruleHeld, ruleNotDrained, ruleUnreadableOutput}
}

// noTarget refuses a command's argument.
func noTarget(remedy, format string, args ...any) diag.Findings {
	return diag.Findings{ruleUnknownTarget.At(diag.Pos{}, "", fmt.Sprintf(format, args...)).WithRemedy(remedy)}
}

func unknownTarget(what, name string, known []string) diag.Findings {
	return noTarget(diag.Suggest(name, slices.Compact(slices.Sorted(slices.Values(known)))), "there is no %s %q", what, name)
}

// regionNamed finds a region that runs something.
func regionNamed(m *model.Project, name string) (*model.Region, diag.Findings) {
	if region := m.Region(name); region != nil {
		return region, nil
	}
	if n := m.Input.Get("regions", name); n != nil {
		n = cmp.Or(n.Get("state"), n)
		return nil, diag.Findings{n.Finding(ruleUnknownTarget, "region "+name+" is absent")}
	}
	return nil, unknownTarget("region", name, m.Input.Get("regions").Keys())
}

// clustersNamed finds one cluster of a region or, for "", all of them.
func clustersNamed(region *model.Region, name string) ([]*model.Cluster, diag.Findings) {
	var known []string
	for _, c := range region.Clusters {
		if known = append(known, c.Name); c.Name == name {
			return []*model.Cluster{c}, nil
		}
	}
	if name != "" {
		return nil, noTarget(diag.Suggest(name, known), "region %s has no cluster %q", region.Name, name)
	}
	return region.Clusters, nil
}

// loadWhole returns the model only if the input has no errors, and then no findings: generate reports the warnings.
func (p *Project) loadWhole() (*model.Project, diag.Findings, error) {
	m, findings, err := p.Load()
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	return m, nil, nil
}
