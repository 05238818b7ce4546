// Package argorules is the rule book about Applications, AppProjects, hooks and the order of a sync.
package argorules

import (
	"slices"

	"fleetgen/pkg/gen/internal/check"
)

// Rules lists the topics in the order that they run. Each topic keeps its rules in a file of its own.
func Rules() []check.Rule {
	return slices.Concat(
		jobRules(),
		applicationSetRules(),
		applicationRules(),
		projectRules(),
		ignoreRules(),
		syncRules(),
		syncedRules(),
	)
}
