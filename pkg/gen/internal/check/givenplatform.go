package check

import (
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// GivenPlatform checks facts that come from flags. Where they name no version of Agones, the project's counts.
func GivenPlatform(given manifest.Platform, agones string) []PlatformProblem {
	if given.Versions.Agones != "" {
		return PlatformProblems(given)
	}
	given.Versions.Agones = agones
	return slices.DeleteFunc(PlatformProblems(given), func(problem PlatformProblem) bool {
		return slices.Equal(problem.Path, tree.Path{"versions", "agones"}) // the project answers for that
	})
}
