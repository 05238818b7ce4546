package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/validate"
)

// Validation prints findings, and ends with counts of what was checked.
func (p Printer) Validation(result *validate.Result) error {
	if p.Format == JSON {
		result.Findings = orEmpty(result.Findings)
		return p.json(result)
	}
	findings, checked := result.Findings, result.Checked
	var from []string
	if checked.Files > 0 || checked.Kustomizations+checked.Charts == 0 {
		from = append(from, plural(checked.Files, "file"))
	}
	if checked.Kustomizations > 0 {
		from = append(from, plural(checked.Kustomizations, "kustomization"))
	}
	if checked.Charts > 0 {
		from = append(from, plural(checked.Charts, "rendered chart"))
	}
	text := p.findingLines(findings)
	var passed []string
	for _, reason := range slices.Sorted(maps.Keys(checked.PassedOver)) {
		passed = append(passed, fmt.Sprintf("%s (%d)", reason, checked.PassedOver[reason]))
	}
	if len(passed) > 0 {
		text += "passed over files that " + strings.Join(passed, ", or that ") + "\n"
	}
	if len(checked.Skipped) > 0 {
		text += "skipped " + kindCounts(checked.Skipped) + "\n"
	}
	if checked.Applications > 0 {
		text += "followed " + plural(checked.Applications, "Application") + "\n"
	}
	if checked.Elsewhere > 0 {
		text += "did not follow " + plural(checked.Elsewhere, "source") + " outside this repository\n"
	}
	if checked.PartlyExpanded > 0 {
		text += "could not fully expand " + plural(checked.PartlyExpanded, "ApplicationSet") + " offline\n"
	}
	if last := len(from) - 1; last > 1 {
		from = []string{strings.Join(from[:last], ", "), from[last]}
	}
	objects := plural(checked.Objects, "object")
	return p.write(text + fmt.Sprintf("checked %s in %s: %s\n", objects, strings.Join(from, " and "), tally(findings)))
}

func kindCounts(counts map[string]int) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], oneLine(kind)))
	}
	return strings.Join(parts, ", ")
}
