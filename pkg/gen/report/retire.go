package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/internal/model"
)

// Retired prints one step of a retirement, and the steps that follow it.
func (p Printer) Retired(o Outcome, done string, edited []string, next []model.Step) error {
	if p.Format == JSON {
		o.Findings, o.Drift = orEmpty(o.Findings), orEmpty(o.Drift)
		return p.json(struct {
			Outcome
			Done   string       `json:"done,omitempty"`
			Edited []string     `json:"edited"`
			Next   []model.Step `json:"next"`
		}{o, done, orEmpty(edited), orEmpty(next)})
	}
	if err := p.Generated(o); err != nil || o.Findings.HasErrors() {
		return err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s%s\n\nNext:\n", editedLine(edited), p.paint(done, color.Bold))
	for i, step := range next {
		fmt.Fprintf(&b, "%3d. %s\n", i+1, step.Text)
		for _, command := range step.Commands {
			b.WriteString("       " + command + "\n")
		}
	}
	return p.write(b.String())
}
