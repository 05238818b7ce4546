package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"fleetgen/pkg/gen/promote"
)

// Promoted prints what became of each region, and then what was generated.
func (p Printer) Promoted(result *promote.Result) error {
	if p.Format == JSON {
		fillOutcome(result.Result)
		result.Moves, result.Edited = orEmpty(result.Moves), orEmpty(result.Edited)
		return p.json(result)
	}
	var rows [][]string
	for _, move := range result.Moves {
		rows = append(rows, []string{move.Region, describeMove(move)})
	}
	if err := p.write(table(rows) + editedLine(result.Edited)); err != nil {
		return err
	}
	return p.Generated(result.Result)
}

func describeMove(m promote.Move) string {
	var parts []string
	switch {
	case m.Skipped != "" && m.Hold != "":
		return "passed by, held: " + m.Hold
	case m.Skipped != "":
		return "passed by: " + m.Skipped
	case m.Changes():
		parts = append(parts, fmt.Sprintf("%s: %s → %s", m.Workload, strings.Join(m.From, ", "), m.To))
	case m.To != "":
		parts = append(parts, fmt.Sprintf("%s: already runs %s", m.Workload, m.To))
	}
	if m.Released {
		parts = append(parts, "released")
	} else if m.Hold != "" {
		parts = append(parts, "held: "+m.Hold)
	}
	return cmp.Or(strings.Join(parts, "; "), "not held")
}

func editedLine(files []string) string {
	if len(files) == 0 {
		return ""
	}
	return "edited " + oneLine(abridge(files, 5)) + "\n"
}

// table aligns rows of cells.
func table(rows [][]string) string {
	var aligned, b strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = oneLine(row[i])
		}
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t")) // a Builder takes everything
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return b.String()
}

// Builds prints which build each region should run, of one workload or of all. In text,
// the regions of a wave that run one build share a line.
func (p Printer) Builds(builds *promote.Builds) error {
	if p.Format == JSON {
		builds.Builds = orEmpty(builds.Builds)
		return p.json(builds)
	}
	lines := [][]string{{"WORKLOAD", "WAVE", "IMAGE", "REGIONS"}}
	for _, r := range builds.Builds {
		place := r.Region
		if r.Clusters != nil {
			place += "/" + strings.Join(r.Clusters, "+")
		}
		if r.Pinned {
			place += " (pinned)"
		}
		line := []string{r.Workload, strconv.Itoa(r.Wave), r.Image, place}
		if i := slices.IndexFunc(lines, func(l []string) bool { return slices.Equal(l[:3], line[:3]) }); i >= 0 {
			lines[i][3] += ", " + place
		} else {
			lines = append(lines, line)
		}
	}
	var holds string
	for _, hold := range builds.Holds {
		holds += "\n" + hold.Region + " is held: " + oneLine(hold.Reason)
	}
	if holds != "" {
		holds += "\n"
	}
	return p.write(table(lines) + holds)
}
