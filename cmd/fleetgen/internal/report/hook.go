package report

import (
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/hook"
)

// Hook prints a hook's verdict. Notes quote events, which any pod can cause, so each stays on its line.
func (p Printer) Hook(fleet string, outcome hook.Outcome) error {
	if p.Format == JSON {
		outcome.Notes = orEmpty(outcome.Notes)
		return p.json(struct {
			Fleet string `json:"fleet"`
			hook.Outcome
		}{fleet, outcome})
	}
	lines := []string{"Fleet " + fleet + ": " + oneLine(outcome.Summary)}
	for _, note := range outcome.Notes {
		lines = append(lines, "  note: "+oneLine(note))
	}
	text := strings.Join(lines, "\n")
	if p.Format == GitHub && !outcome.Passed {
		return p.write(p.annotation(diag.Finding{Rule: "hook", Severity: diag.Error, Message: text}))
	}
	return p.write(text + "\n")
}
