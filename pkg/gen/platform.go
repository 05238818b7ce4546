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

// platformKnown is false where a fact of the cluster has been reported. A default
// stands in for that fact, and judging by it would report the mistake again.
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
		// An unsupported pair is the doing of whichever version was set last.
		agones := c.Source.Get("versions", "agones")
		if problem.Path[0] == "versions" && agones != nil && model.LayerOf(agones) > model.LayerOf(n) {
			n = agones
		}
		findings = append(findings, n.Finding(problem.Rule, problem.Message).WithRemedy(problem.Remedy))
	}
	return findings
}

// withoutPlatformEchoes drops what a cluster seems to lack only because one of its facts is wrong.
func withoutPlatformEchoes(c *model.Cluster, findings diag.Findings) diag.Findings {
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return check.TurnsOnPlatform(f) && (!platformKnown(c) || slices.ContainsFunc(checkPlatform(c), check.DoubtsPlatform))
	})
}
