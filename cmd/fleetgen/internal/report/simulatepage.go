package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-analyze/charts/chartdraw"
	"github.com/go-analyze/charts/chartdraw/drawing"

	"fleetgen/pkg/gen/simulate"
)

//go:embed simulatepage.html
var simulationTemplate string

type simulationPage struct {
	Verdict, Heading, TuningVerdict, Edits string
	// Action, Tuned and All are tables, each with its header.
	Action, Tuned, All [][]string
	Notes              []string
	Fleets             []fleetSection
}

type fleetSection struct {
	simulate.Fleet
	Verdict, Why      string
	NeedsAction, Open bool
	Schedules         []string
	Chart             template.HTML
}

// SimulationPage writes a result as one HTML page, which has no script and loads nothing.
func SimulationPage(result *simulate.Result) ([]byte, error) {
	page := simulationPage{
		Verdict: simulationVerdict(result), Heading: simulationHeading(result), Notes: simulationNotes(result),
		All: simulationRows(result.Fleets),
	}
	if result.Tuning != nil {
		page.TuningVerdict, page.Tuned = tuningVerdict(result), tuningRows(result)
		page.Edits = strings.TrimSpace(editsText(result.Tuning))
	}
	var over []simulate.Fleet
	for i, f := range worstFirst(result) {
		if f.Outcome == nil {
			break
		}
		svg, err := drawChart(f.Outcome)
		if err != nil {
			return nil, err
		}
		// A chart holds only numbers and times. Every name is in the template, which escapes it.
		section := fleetSection{Fleet: f, Chart: template.HTML(svg), NeedsAction: result.NeedsAction(f)}
		section.Verdict, section.Why = waitSentence(f.Outcome), causeSentence(f.Outcome)
		section.Open = i == 0 || i < mostCharts && section.NeedsAction
		for _, sample := range f.Samples {
			if sample.Schedule != "" && !slices.Contains(section.Schedules, sample.Schedule) {
				section.Schedules = append(section.Schedules, sample.Schedule)
			}
		}
		if section.NeedsAction {
			over = append(over, f)
		}
		page.Fleets = append(page.Fleets, section)
	}
	page.Action = simulationRows(over)
	var html bytes.Buffer
	err := template.Must(template.New("page").Parse(simulationTemplate)).Execute(&html, page)
	return html.Bytes(), err
}

// drawChart draws one fleet as SVG, in servers. The colours are those of the legend in simulatepage.html.
func drawChart(o *simulate.Outcome) (string, error) {
	inServers := func(demand int) float64 { return float64(demand) / float64(o.PerServer) }
	highest := float64(max(o.PeakServers, 4))
	for _, s := range o.Samples {
		highest = max(highest, inServers(s.Demand))
	}
	// A ceiling far above all else would flatten the other lines, so it is drawn along the top edge.
	inView := 3 * highest
	for _, s := range o.Samples {
		highest = max(highest, min(float64(s.Ceiling), inView))
	}
	heights := countTicks(highest)
	top := heights[len(heights)-1].Value

	series := func(style chartdraw.Style, of func(simulate.Sample) float64) chartdraw.Series {
		s := chartdraw.ContinuousSeries{Style: style}
		for _, sample := range o.Samples {
			s.XValues, s.YValues = append(s.XValues, float64(sample.Time.Unix())), append(s.YValues, min(of(sample), top))
		}
		return s
	}
	line := func(colour string, dashes ...float64) chartdraw.Style {
		return chartdraw.Style{StrokeColor: drawing.ColorFromHex(colour), StrokeWidth: 2, StrokeDashArray: dashes}
	}
	band := func(colour string, opacity uint8, covers func(simulate.Sample) bool) chartdraw.Series {
		fill := drawing.ColorFromHex(colour).WithAlpha(opacity)
		return series(chartdraw.Style{FillColor: fill, StrokeColor: fill, StrokeWidth: 0.1}, func(s simulate.Sample) float64 {
			if covers(s) {
				return top
			}
			return 0
		})
	}
	chart := chartdraw.Chart{
		Width: 1000, Height: 260,
		Background:     chartdraw.Style{Padding: chartdraw.NewBox(12, 30, 12, 4)},
		XAxis:          chartdraw.XAxis{Ticks: timeTicks(o.Samples[0].Time, o.Samples[len(o.Samples)-1].Time)},
		YAxis:          chartdraw.YAxis{Ticks: heights},
		YAxisSecondary: chartdraw.YAxis{Style: chartdraw.Hidden()},
		Series: []chartdraw.Series{
			band("f0c94a", 60, func(s simulate.Sample) bool { return s.Schedule != "" }),
			band("d93025", 70, func(s simulate.Sample) bool { return s.Waiting > 0 }),
			series(line("8a8f98", 6, 4), func(s simulate.Sample) float64 { return float64(s.Ceiling) }),
			series(line("1a73e8"), func(s simulate.Sample) float64 { return float64(s.Servers) }),
			series(line("188038"), func(s simulate.Sample) float64 { return float64(s.Ready) }),
			series(line("202124"), func(s simulate.Sample) float64 { return inServers(s.Demand) }),
		},
	}
	var svg strings.Builder
	err := chart.Render(chartdraw.SVG, &svg)
	return svg.String(), err
}

// countTicks marks round numbers from zero to just above highest.
func countTicks(highest float64) []chartdraw.Tick {
	power := math.Pow(10, math.Floor(math.Log10(highest/4)))
	step := math.Ceil(highest/4/power) * power
	var ticks []chartdraw.Tick
	for value := 0.0; value <= highest+step; value += step {
		ticks = append(ticks, chartdraw.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', 0, 64)})
	}
	return ticks
}

// timeTicks marks round times between the two ends, which get no label.
func timeTicks(start, end time.Time) []chartdraw.Tick {
	const day = 24 * time.Hour
	steps := []time.Duration{
		time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, day, 10 * day,
	}
	step := steps[slices.IndexFunc(steps, func(step time.Duration) bool { return end.Sub(start) <= 10*step })]
	layout := "Mon 15:04"
	if step >= day {
		layout = "Mon 2 Jan"
	}
	ticks := []chartdraw.Tick{{Value: float64(start.Unix())}}
	for at := start.Add(step - 1).Truncate(step); !at.After(end); at = at.Add(step) {
		ticks = append(ticks, chartdraw.Tick{Value: float64(at.Unix()), Label: at.Format(layout)})
	}
	return append(ticks, chartdraw.Tick{Value: float64(end.Unix())})
}
