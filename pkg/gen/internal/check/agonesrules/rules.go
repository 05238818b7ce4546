// Package agonesrules is the rule book about what Agones refuses, and what would cost a fleet its servers or its
// matches.
package agonesrules

import (
	"slices"

	"fleetgen/pkg/gen/internal/check"
)

// Rules lists the topics in the order that they run. Each topic keeps its rules in a file of its own.
func Rules() []check.Rule {
	return slices.Concat(
		serverRules(),
		portRules(),
		fleetRules(),
		autoscalerRules(),
		scalingRules(),
		growthRules(),
		nodeRules(),
		matchRules(),
	)
}
