package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/retire"
)

// Retired prints one step of a retirement, and the steps that follow it.
func (p Printer) Retired(result *retire.Result) error {
	if p.Format == JSON {
		fillOutcome(result.Result)
		result.Edited, result.Next = orEmpty(result.Edited), orEmpty(result.Next)
		return p.json(result)
	}
	if err := p.Generated(result.Result); err != nil || result.Findings.HasErrors() {
		return err
	}
	var b strings.Builder
	b.WriteString(filesLine("deleted", result.Deleted) + filesLine("edited", result.Edited))
	fmt.Fprintf(&b, "%s\n\nNext:\n", p.paint(result.Done, color.Bold))
	for i, step := range result.Next {
		fmt.Fprintf(&b, "%3d. %s\n", i+1, step.Text)
		for _, command := range step.Commands {
			b.WriteString("       " + command + "\n")
		}
	}
	return p.write(b.String())
}
