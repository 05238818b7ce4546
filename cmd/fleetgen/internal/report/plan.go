package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/plan"
)

// Plan prints changes, the worst first. Except in JSON, each is said once for all the
// regions that it reaches, and a long list of fields is cut short unless all is set.
func (p Printer) Plan(result plan.Result, all bool) error {
	switch {
	case p.Format == JSON:
		result.Findings, result.Changes = orEmpty(result.Findings), orEmpty(result.Changes)
		return p.json(result)
	case p.Format == Markdown:
		return p.write(planMarkdown(result, all))
	case result.Findings.HasErrors():
		return p.Findings(result.Findings)
	}
	var b strings.Builder
	b.WriteString(p.findingLines(result.Findings))
	for _, g := range groupChanges(result.Changes) {
		b.WriteString(p.planGroup(g, result.Regions, all))
		if p.Format == GitHub && g.impact.Rank() >= diff.EmptiesPool.Rank() {
			message := fmt.Sprintf("%s in %s", g.named(all), where(g.places, result.Regions))
			for _, line := range g.lines {
				if line.role == calloutLine {
					message += "\n" + line.text
				}
			}
			b.WriteString(p.annotation(diag.Finding{Rule: string(g.impact), Severity: diag.Warning, Message: message}))
		}
	}
	if len(result.Changes) > 0 {
		b.WriteString("\n")
	}
	return p.write(b.String() + headline(result, oneLine) + "\n")
}

func (p Printer) planGroup(g group, regions []string, all bool) string {
	tint := map[diff.Impact]color.Attribute{
		diff.None: color.Faint, diff.Capacity: color.FgCyan, diff.ReplacesServers: color.FgYellow,
		diff.EmptiesPool: color.FgMagenta, diff.EndsMatches: color.FgRed,
	}[g.impact]
	var b strings.Builder
	fmt.Fprintf(&b, "%s  %s  in %s\n", p.paint(fmt.Sprintf("%-16s", g.impact), tint, color.Bold),
		p.paint(oneLine(g.named(all)), color.Bold), oneLine(where(g.places, regions)))
	for _, line := range g.shown(all) {
		// The mark also keeps users' text from starting a line, where a CI runner would read it.
		text := [...]string{"- ", "! ", "$ "}[line.role] + oneLine(line.text)
		if line.role == calloutLine {
			text = p.paint(text, color.FgYellow)
		}
		if line.places != nil && line.role == commandLine {
			text += "  # " + oneLine(where(line.places, g.places))
		} else if line.places != nil {
			text += "  " + p.paint("("+oneLine(g.reach(line))+")", color.Bold)
		}
		b.WriteString("    " + text + "\n")
	}
	return b.String()
}

func (g group) named(all bool) string {
	if all {
		return strings.Join(g.objects, ", ")
	}
	return abridge(g.objects, 4)
}

// reach says where a line holds that does not hold for its whole group, and marks the outliers.
func (g group) reach(line planLine) string {
	if 2*len(line.places) < len(g.places) {
		return "only " + abridge(line.places, 6)
	}
	return where(line.places, g.places)
}

// headline counts the changes by impact, and gives their cost. quote makes text safe in the format.
func headline(result plan.Result, quote func(string) string) string {
	against := "out/"
	if result.Against != "" {
		against += " at " + quote(result.Against)
	}
	if len(result.Changes) == 0 {
		return "No changes against " + against + "."
	}
	counts, regions := map[diff.Impact]int{}, map[string]bool{}
	for _, c := range result.Changes {
		counts[c.Impact]++
		regions[c.Region] = true
	}
	delete(regions, "")
	var parts []string
	for _, impact := range slices.Backward(diff.Impacts()) {
		if counts[impact] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[impact], impact))
		}
	}
	text := fmt.Sprintf("%s in %d of %s against %s: %s.", plural(len(result.Changes), "change"),
		len(regions), plural(len(result.Regions), "region"), against, strings.Join(parts, ", "))
	for _, cost := range result.MonthlyCost {
		currency := ""
		if cost.Currency != "" {
			currency = " in " + quote(cost.Currency)
		}
		text += fmt.Sprintf("\nMonthly cost%s: %+.2f with no players, %+.2f at the ceiling (%+.2f for idle servers).",
			currency, cost.Floor, cost.Ceiling, cost.Buffer)
	}
	return text
}
