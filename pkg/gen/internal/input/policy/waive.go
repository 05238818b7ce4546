package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

var (
	ruleWaiver = diag.Rule{
		ID: "waiver", Severity: diag.Error,
		Purpose: "A waiver names a warning or a policy rule.",
		Remedy:  "correct the fault itself: a cluster would refuse it, or players would notice",
	}
	ruleUnusedWaiver = diag.Rule{
		ID: "waiver-unused", Severity: diag.Warning,
		Purpose: "Every waiver still waives something.",
		Remedy: "correct its region or object, or remove it once the change that needed it is deployed; " +
			"it would also let later changes through",
	}
)

// Waive drops the findings that the project's waivers cover, and reports the waivers that cannot apply.
// Findings must not be folded yet. A waiver that covers nothing is reported only if its rule is among those that ran.
func Waive(p *model.Project, findings diag.Findings, known, ran []diag.Rule) diag.Findings {
	findings = slices.Clone(findings)
	var ids []string
	for _, rule := range known {
		ids = append(ids, rule.ID)
	}
	var own reporter
	for _, w := range p.Waivers {
		if w.Source == nil || !w.Source.Valid() {
			continue
		}
		i, before := slices.Index(ids, w.Rule), len(findings)
		own.rule = ruleWaiver
		if i < 0 {
			own.rule.Remedy = cmp.Or(diag.DidYouMean(w.Rule, ids), "use an id from the rule reference")
			own.at(w.Source, []string{"rule"}, "", fmt.Sprintf("there is no rule %q", w.Rule))
			continue
		}
		// Some rules report both warnings and errors, so the finding's own severity counts.
		waivable := func(f diag.Finding) bool { return f.Severity == diag.Warning || known[i].Policy }
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return covers(w, f) && waivable(f) })
		switch {
		case slices.ContainsFunc(findings, func(f diag.Finding) bool { return covers(w, f) }):
			own.at(w.Source, []string{"rule"}, "", fmt.Sprintf("an error of rule %s cannot be waived", w.Rule))
		case len(findings) == before && p.Input.Valid() && slices.Contains(ran, known[i]):
			own.rule = ruleUnusedWaiver
			own.at(w.Source, []string{"rule"}, "", fmt.Sprintf("this waiver of %s matches no finding", w.Rule))
		}
	}
	return append(findings, own.findings...)
}

// covers reports whether a waiver is for a finding. A finding that names no region reaches every region.
func covers(w model.Waiver, f diag.Finding) bool {
	_, name, _ := strings.Cut(f.Object, "/")
	return w.Rule == f.Rule && (w.Region == "" || len(f.Regions) == 0 || slices.Contains(f.Regions, w.Region)) &&
		(w.Object == "" || w.Object == f.Object || w.Object == name)
}
