// Package refrules is the rule book about what one object needs of the others: secrets, accounts and network policies.
package refrules

import (
	"slices"

	"fleetgen/pkg/gen/internal/check"
)

// Rules lists the topics in the order that they run. Each topic keeps its rules in a file of its own.
func Rules() []check.Rule {
	return slices.Concat(
		referenceRules(),
		accountRules(),
		claimRules(),
		networkPolicyRules(),
	)
}
