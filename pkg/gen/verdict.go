package gen

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/input/policy"
	"fleetgen/pkg/gen/internal/model"
)

// Verdict turns what the stages found into what the user is told. It is the one place where waivers apply.
// It reports a waiver as unused only if the waiver's rule is among those that ran.
func Verdict(m *model.Project, found diag.Findings, ran []diag.Rule) diag.Findings {
	if m != nil {
		found = guard.Explain(policy.Waive(m, found, Rules(), ran))
	}
	return found.Fold()
}
