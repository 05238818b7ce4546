package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"

	"fleetgen/pkg/gen/simulate"
)

//go:embed simulatepage.html
var simulationTemplate string

type simulationPage struct {
	Heading string
	Columns []string
	Notes   []string
	Fleets  []fleetSection
}

type fleetSection struct {
	simulate.Fleet
	Cells     []string
	Verdict   string
	Advice    []string
	Schedules []string
	Chart     template.HTML
}

// SimulationPage writes a result as one HTML page, which has no script and loads nothing.
func SimulationPage(result *simulate.Result) ([]byte, error) {
	page := simulationPage{
		Heading: simulationHeading(result), Columns: simulationColumns(), Notes: simulationNotes(result),
	}
	for _, f := range worstFirst(result) {
		section := fleetSection{Fleet: f, Cells: simulationCells(f)}
		if f.Outcome != nil {
			svg, err := drawChart(f.Outcome)
			if err != nil {
				return nil, err
			}
			// A chart holds only numbers and times. Every name is in the template, which escapes it.
			section.Chart = template.HTML(svg)
			section.Verdict, section.Advice = waitSentence(f.Outcome), cureSentences(f.Outcome)
			for _, sample := range f.Samples {
				if sample.Schedule != "" && !slices.Contains(section.Schedules, sample.Schedule) {
					section.Schedules = append(section.Schedules, sample.Schedule)
				}
			}
		}
		page.Fleets = append(page.Fleets, section)
	}
	var html bytes.Buffer
	err := template.Must(template.New("page").Parse(simulationTemplate)).Execute(&html, page)
	return html.Bytes(), err
}
