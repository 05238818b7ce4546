package report

import (
	"fmt"
	"strings"

	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/plan"
)

// planMarkdown is for a pull request. All of the user's text is in code spans and fences, where it stays text.
func planMarkdown(result plan.Result, all bool) string {
	var b strings.Builder
	b.WriteString("### fleetgen plan\n\n")
	findings := fenced(Printer{}.findingLines(result.Findings))
	if result.Findings.HasErrors() {
		return b.String() + "**There is no plan: the input has " + tally(result.Findings) + ".**\n\n" + findings
	}
	b.WriteString(headline(result, codeSpan) + "\n")
	groups := groupChanges(result.Changes)
	if len(groups) > 0 {
		b.WriteString("\n| Impact | Object | Where | What changes |\n|---|---|---|---|\n")
	}
	var commands strings.Builder
	for _, g := range groups {
		var cells []string
		for _, line := range g.shown(all) {
			if line.role == commandLine {
				places := g.places
				if line.places != nil {
					places = line.places
				}
				fmt.Fprintf(&commands, "# %s in %s\n%s\n",
					oneLine(g.named(all)), oneLine(where(places, result.Regions)), oneLine(line.text))
				continue
			}
			cell := codeSpan(line.text)
			if line.role == calloutLine {
				cell = "⚠️ " + prose(line.text)
			}
			if line.places != nil {
				cell += " **(" + prose(g.reach(line)) + ")**"
			}
			cells = append(cells, cell)
		}
		impact := string(g.impact)
		if g.impact.Rank() >= diff.EmptiesPool.Rank() {
			impact = "**" + impact + "**"
		}
		row := []string{impact, codeSpan(g.named(all)), prose(where(g.places, result.Regions)), strings.Join(cells, "<br>")}
		for _, cell := range row {
			b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		b.WriteString("|\n")
	}
	if commands.Len() > 0 {
		b.WriteString("\n" + fenced(commands.String()))
	}
	if len(result.Findings) > 0 {
		fmt.Fprintf(&b, "\n<details><summary>%s</summary>\n\n%s\n</details>\n",
			plural(len(result.Findings), "warning"), findings)
	}
	return b.String()
}

// prose is for fleetgen's own sentences, which hold only names that the schema or Kubernetes has checked.
func prose(text string) string {
	return strings.NewReplacer("<", "&lt;", "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`).Replace(oneLine(text))
}

// backticks returns a run of at least that many backticks that text does not have.
func backticks(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

func codeSpan(text string) string {
	text = oneLine(text)
	run := backticks(text, 1)
	if len(run) > 1 {
		text = " " + text + " "
	}
	return run + text + run
}

func fenced(text string) string {
	run := backticks(text, 3)
	return run + "\n" + text + run + "\n"
}
