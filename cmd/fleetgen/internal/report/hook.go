package report

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/hook"
)

// Hook prints a hook's verdict.
func (p Printer) Hook(outcome hook.Outcome) error {
	if p.Format == JSON {
		outcome.Notes = orEmpty(outcome.Notes)
		return p.json(outcome)
	}
	if p.Format == GitHub && !outcome.Passed {
		return p.write(p.annotation(diag.Finding{Rule: "hook", Severity: diag.Error, Message: outcome.String()}))
	}
	return p.write(outcome.String() + "\n")
}
