package gen

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/input/policy"
	"fleetgen/pkg/gen/internal/model"
)

// Verdict turns what the stages found into what the user is told. It is the one place where waivers apply.
// It reports a waiver as unused only if the waiver's rule is among those that ran.
func Verdict(m *model.Project, found diag.Findings, ran []diag.Rule) diag.Findings {
	if m == nil {
		return found.Fold()
	}
	known := Rules()
	if m.Policies != nil {
		known = append(known, m.Policies.Rules()...)
		if len(ran) > 0 {
			ran = slices.Concat(ran, m.Policies.Rules()) // every build runs the policies
		}
	}
	return guard.Explain(policy.Waive(m, found, known, ran)).Fold()
}
