package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/explain"
)

// Explained prints each field's final value and, below it, what each layer says, the deciding one last.
func (p Printer) Explained(explanations []explain.Explanation) error {
	if p.Format == JSON {
		return p.json(struct {
			Explanations []explain.Explanation `json:"explanations"`
		}{explanations})
	}
	var sections []string
	for _, e := range explanations {
		text := p.paint(fmt.Sprintf("%s %s in %s, on %s", e.Kind, e.Workload, e.Region, strings.Join(e.Clusters, ", ")),
			color.Bold) + "\n"
		if len(e.Fields) == 0 {
			text += "no layer sets it\n"
		}
		for _, f := range e.Fields {
			text += p.explainedField(f)
		}
		sections = append(sections, text)
	}
	return p.write(strings.Join(sections, "\n"))
}

func (p Printer) explainedField(f explain.Field) string {
	head := p.paint(oneLine(f.Path), color.FgCyan) + " = " + oneLine(explain.Spell(f.Value))
	if len(f.Layers) == 1 {
		return head + "  " + p.paint("("+strings.Join(slices.DeleteFunc(settingCells(f.Layers[0]), isBlank), " ")+")",
			color.Faint) + "\n"
	}
	var rows [][]string
	for _, setting := range f.Layers {
		rows = append(rows, slices.Insert(settingCells(setting), 2, oneLine(explain.Spell(setting.Value))))
		rows[len(rows)-1][0] = "    " + setting.Layer
	}
	return head + "\n" + table(rows)
}

func settingCells(s explain.Setting) []string {
	place := s.File
	if s.Line > 0 {
		place = fmt.Sprintf("%s:%d", s.File, s.Line)
	}
	note := s.Note
	if s.Revision != "" {
		note = strings.TrimPrefix(note+", in revision "+s.Revision, ", ")
	}
	return []string{s.Layer, oneLine(place), oneLine(note)}
}
