package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
)

// Promoted prints what a promotion or a rollback did to each region, and then what was generated.
func (p Printer) Promoted(result *move.Result) error {
	if p.Format == JSON {
		fillOutcome(result.Result)
		result.Regions, result.Moves, result.Edited = orEmpty(result.Regions), orEmpty(result.Moves), orEmpty(result.Edited)
		return p.json(result)
	}
	moves := map[string][]move.Move{}
	for _, m := range result.Moves {
		moves[m.Region] = append(moves[m.Region], m)
	}
	var rows [][]string
	for _, region := range result.Regions {
		for _, line := range describeRegion(region, moves[region.Name]) {
			rows = append(rows, []string{region.Name, line})
		}
	}
	files := filesLine("deleted", result.Deleted) + filesLine("edited", result.Edited)
	if err := p.write(table(rows) + files); err != nil {
		return err
	}
	return p.Generated(result.Result)
}

// describeRegion tells what became of one region.
func describeRegion(r *move.Region, moves []move.Move) (lines []string) {
	switch {
	case r.Skipped == move.Held:
		return []string{"skipped, held: " + r.Hold}
	case r.Skipped != "":
		return []string{"skipped: " + r.Skipped}
	case r.To == r.From && r.To != "":
		lines = append(lines, "stays on revision "+r.To)
	case r.To != "":
		lines = append(lines, "revision "+r.From+" → "+r.To)
	}
	lines = append(lines, describeMoves(moves)...)
	for _, edit := range r.Edits {
		lines = append(lines, "edit: "+edit)
	}
	if len(r.Drained) > 0 {
		lines = append(lines, strings.Join(r.Drained, ", ")+": draining, since this revision lacks it")
	}
	switch {
	case r.Released:
		return append(lines, "released")
	case r.Hold != "":
		return append(lines, "held: "+r.Hold)
	case lines == nil:
		return []string{"no change, and not held"}
	}
	return lines
}

// describeMoves gives one line for each set of containers that moved alike.
func describeMoves(moves []move.Move) (lines []string) {
	workloads := map[string][]string{}
	for _, m := range moves {
		line := "already runs " + m.To
		switch {
		case m.Skipped != "":
			line = "skipped: " + m.Skipped
		case m.To == "":
			line = "removed"
		case len(m.From) == 0:
			line = "new, on " + m.To
		case m.Changes():
			line = strings.Join(m.From, ", ") + " → " + m.To
		}
		if workloads[line] == nil {
			lines = append(lines, line)
		}
		workloads[line] = append(workloads[line], m.Workload)
	}
	for i, line := range lines {
		lines[i] = strings.Join(workloads[line], ", ") + ": " + line
	}
	return lines
}

func filesLine(verb string, files []string) string {
	if len(files) == 0 {
		return ""
	}
	return verb + " " + oneLine(abridge(files, 5)) + "\n"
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
		if r.Frozen {
			place += " (frozen)"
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
