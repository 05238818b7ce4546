package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"fleetgen/pkg/gen/internal/model"
)

// Promoted prints what became of each region, and then what was generated.
func (p Printer) Promoted(o Outcome, moves []model.Move, edited []string) error {
	if p.Format == JSON {
		o.Findings, o.Drift = orEmpty(o.Findings), orEmpty(o.Drift)
		return p.json(struct {
			Outcome
			Moves  []model.Move `json:"promotions"`
			Edited []string     `json:"edited"`
		}{o, orEmpty(moves), orEmpty(edited)})
	}
	var rows [][]string
	for _, move := range moves {
		rows = append(rows, []string{move.Region, describeMove(move)})
	}
	if err := p.write(table(rows) + editedLine(edited)); err != nil {
		return err
	}
	return p.Generated(o)
}

func describeMove(m model.Move) string {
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

type buildRow struct {
	Workload string `json:"workload"`
	Region   string `json:"region"`
	// Clusters is set where the region's other clusters run another build, or none.
	Clusters []string `json:"clusters,omitempty"`
	Wave     int      `json:"wave"`
	Image    string   `json:"image"`
	Pinned   bool     `json:"pinned"`
	Hold     string   `json:"hold,omitempty"`
}

func buildRows(m *model.Project, workload string) []buildRow {
	var rows []buildRow
	for _, region := range m.ByWave() {
		first := len(rows)
		for _, b := range region.Builds() {
			if i := slices.IndexFunc(rows[first:], func(r buildRow) bool { return r.Workload == b.Workload && r.Image == b.Image }); i >= 0 {
				rows[first+i].Clusters = append(rows[first+i].Clusters, b.Cluster)
			} else if workload == "" || b.Workload == workload {
				pinned := m.Input.Has("images", region.Name, b.Workload)
				rows = append(rows, buildRow{b.Workload, region.Name, []string{b.Cluster}, region.Wave, b.Image, pinned, m.Hold(region.Name)})
			}
		}
		for i := first; i < len(rows); i++ {
			if len(rows[i].Clusters) == len(region.Clusters) {
				rows[i].Clusters = nil
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b buildRow) int { return cmp.Compare(a.Workload, b.Workload) })
	return rows
}

// Builds prints which build each region should run, of one workload or of all. In text,
// the regions of a wave that run one build share a line.
func (p Printer) Builds(m *model.Project, workload string) error {
	rows := buildRows(m, workload)
	if p.Format == JSON {
		return p.json(struct {
			Builds []buildRow `json:"builds"`
		}{orEmpty(rows)})
	}
	lines := [][]string{{"WORKLOAD", "WAVE", "IMAGE", "REGIONS"}}
	for _, r := range rows {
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
	for _, region := range m.ByWave() {
		if reason := m.Hold(region.Name); reason != "" {
			holds += "\n" + region.Name + " is held: " + oneLine(reason)
		}
	}
	if holds != "" {
		holds += "\n"
	}
	return p.write(table(lines) + holds)
}
