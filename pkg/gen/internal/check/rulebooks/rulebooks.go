// Package rulebooks joins the rule books to the engine in package check.
package rulebooks

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/check/agonesrules"
	"fleetgen/pkg/gen/internal/check/argorules"
	"fleetgen/pkg/gen/internal/check/kuberules"
	"fleetgen/pkg/gen/internal/check/refrules"
)

func all() []check.Rule {
	return slices.Concat(agonesrules.Rules(), kuberules.Rules(), refrules.Rules(), argorules.Rules())
}

// New returns a Validator that applies every rule.
func New(options check.Options) *check.Validator { return check.New(options, all()) }

// Rules lists every rule, for the reference and for waivers.
func Rules() []diag.Rule {
	rules := check.OwnRules()
	for _, row := range all() {
		rules = append(rules, row.Rule)
	}
	return rules
}
