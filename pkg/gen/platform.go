package gen

import (
	"reflect"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// platformKnown is false if the schema has refused a field of the cluster's platform, such as a version. A default
// then takes its place, and checking against that default would report the mistake again.
func platformKnown(c *model.Cluster) bool {
	return !slices.ContainsFunc(c.Source.Children(), func(n *tree.Node) bool {
		return tree.HasField(reflect.TypeFor[manifest.Platform](), n.Key) && !n.Valid()
	})
}

func checkPlatform(c *model.Cluster) diag.Findings {
	if !platformKnown(c) {
		return nil
	}
	var findings diag.Findings
	for _, problem := range check.PlatformProblems(c.Platform) {
		n, _ := c.Source.Nearest(problem.Path)
		// An unsupported pair is reported at whichever version was set last.
		agones := c.Source.Get("versions", "agones")
		if problem.Path[0] == "versions" && agones != nil && model.LayerOf(agones) > model.LayerOf(n) {
			n = agones
		}
		findings = append(findings, n.Finding(problem.Rule, problem.Message).WithRemedy(problem.Remedy))
	}
	return findings
}

// dropIfPlatformIsWrong drops the findings that follow only from a mistake in the cluster's versions or features.
func dropIfPlatformIsWrong(c *model.Cluster, findings diag.Findings) diag.Findings {
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return check.TurnsOnPlatform(f) && (!platformKnown(c) || slices.ContainsFunc(checkPlatform(c), check.DoubtsPlatform))
	})
}
