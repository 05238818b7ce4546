package report

import (
	"fmt"

	"fleetgen/pkg/gen/importer"
)

// Imported prints what an import adopted, left out and changed, its verdict, and what is left to do.
func (p Printer) Imported(result *importer.Result) error {
	s, a := &result.Result, result.Adoption
	refused, verdict := s.Findings.HasErrors(), "no server is replaced"
	switch {
	case refused:
		verdict = "nothing was written"
	case a.Unrendered:
		verdict += ", provided that the source is what runs: see the import-placeholder warnings"
	}
	if p.Format == JSON {
		a.Adopted, a.LeftOut, a.Differences = orEmpty(a.Adopted), orEmpty(a.LeftOut), orEmpty(a.Differences)
		return p.json(struct {
			Verdict string `json:"verdict"`
			importer.Result
		}{verdict, importer.Result{Result: withoutNulls(*s), Adoption: a}})
	}
	text := p.findingLines(s.Findings)
	if refused {
		return p.write(text + tally(s.Findings) + "; " + verdict + "\n")
	}
	if text != "" {
		text += "\n"
	}
	var adopted, leftOut, differences groups
	for _, o := range a.Adopted {
		adopted.add(o.Input, o.Object)
	}
	for _, o := range a.LeftOut {
		leftOut.add(o.Reason, o.Object)
	}
	for _, d := range a.Differences {
		differences.add(firstSyncChange(d), d.Object)
	}
	text += adopted.section("Imported:", 3) + leftOut.section("Not imported:", 30) +
		"Generated in memory and compared with the source: " + verdict + ".\n\n" +
		differences.section("The first sync changes only this:", 6)
	if err := p.write(text); err != nil {
		return err
	}
	return p.Started(s)
}

func firstSyncChange(d importer.Difference) string {
	switch {
	case d.Path == "":
		return "creates"
	case d.From == "":
		return fmt.Sprintf("adds %s: %s", d.Path, d.To)
	case d.To == "":
		return fmt.Sprintf("drops %s: %s", d.Path, d.From)
	}
	return fmt.Sprintf("changes %s from %s to %s", d.Path, d.From, d.To)
}

// groups gathers objects under what is said of them, in the order in which that was first said.
type groups struct {
	titles  []string
	objects map[string][]string
}

func (g *groups) add(title, object string) {
	if g.objects == nil {
		g.objects = map[string][]string{}
	}
	if g.objects[title] == nil {
		g.titles = append(g.titles, title)
	}
	g.objects[title] = append(g.objects[title], object)
}

// section names up to most objects in each group, and counts the rest.
func (g *groups) section(heading string, most int) string {
	if len(g.titles) == 0 {
		return ""
	}
	var lines []string
	for _, title := range g.titles {
		lines = append(lines, fmt.Sprintf("%s (%s)", title, abridge(g.objects[title], most)))
	}
	return bullets(heading, lines) + "\n"
}
