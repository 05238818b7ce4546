package report

import (
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/history"
)

// History prints a paragraph for each revision.
func (p Printer) History(revisions []history.Revision) error {
	if p.Format == JSON {
		return p.json(struct {
			Revisions []history.Revision `json:"revisions"`
		}{revisions})
	}
	if len(revisions) == 0 {
		return p.write("no revisions: regions follow the input until `fleetgen promote` reaches them\n")
	}
	var paragraphs []string
	for _, r := range revisions {
		text := p.paint(r.Name, color.Bold)
		if r.Withdrawn {
			text += "  " + p.paint("withdrawn", color.FgRed)
		}
		if r.Commit != nil {
			text += "  " + r.Commit.Date.Format("2006-01-02 15:04 -0700") + "  " + oneLine(r.Commit.Author)
		}
		add := func(line string) { text += "\n    " + oneLine(line) }
		if len(r.Regions) > 0 {
			add("runs in " + abridge(r.Regions, 8))
		}
		if len(r.Earlier) > 0 {
			add("ran in " + abridge(r.Earlier, 8))
		}
		for _, b := range r.Builds {
			add(strings.Join(b.Containers, ", ") + ": " + strings.TrimPrefix(b.From+" → "+b.To, " → "))
		}
		for _, edit := range r.Edits {
			add("edit: " + edit)
		}
		paragraphs = append(paragraphs, text+"\n")
	}
	return p.write(strings.Join(paragraphs, "\n"))
}
