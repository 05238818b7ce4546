package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"fleetgen/pkg/gen/pin"
	"fleetgen/pkg/gen/promote"
)

// Promoted prints what a promotion or a rollback did to each region, and then what was generated.
func (p Printer) Promoted(result *pin.Result) error {
	if p.Format == JSON {
		fillOutcome(result.Result)
		result.Moves, result.Delays, result.Edited = orEmpty(result.Moves), orEmpty(result.Delays), orEmpty(result.Edited)
		return p.json(result)
	}
	var rows [][]string
	for moves := result.Moves; len(moves) > 0; {
		end := slices.IndexFunc(moves, func(m pin.Move) bool { return m.Region != moves[0].Region })
		if end < 0 {
			end = len(moves)
		}
		for _, line := range describeMoves(moves[:end]) {
			rows = append(rows, []string{moves[0].Region, line})
		}
		moves = moves[end:]
	}
	for _, delay := range result.Delays {
		text := "delayed: its sync windows allow no automatic sync"
		if !delay.Until.IsZero() {
			text += " until " + delay.Until.Format("Mon 2 Jan 15:04 MST")
		}
		rows = append(rows, []string{delay.Region, text})
	}
	files := filesLine("deleted", result.Deleted) + filesLine("edited", result.Edited)
	if err := p.write(table(rows) + files); err != nil {
		return err
	}
	return p.Generated(result.Result)
}

// describeMoves tells what became of one region. The workloads that moved alike share a line.
func describeMoves(moves []pin.Move) []string {
	first := moves[0]
	if first.Skipped == pin.Held {
		return []string{"skipped, held: " + first.Hold}
	}
	var lines []string
	workloads := map[string][]string{}
	for _, m := range moves {
		var line string
		switch {
		case m.Skipped != "":
			line = "skipped: " + m.Skipped
		case m.Changes():
			line = strings.Join(m.From, ", ") + " → " + m.To
		case m.To != "":
			line = "already runs " + m.To
		default:
			continue
		}
		if workloads[line] == nil {
			lines = append(lines, line)
		}
		workloads[line] = append(workloads[line], m.Workload)
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.Join(workloads[line], ", ")+": "+line, ": ")
	}
	switch {
	case first.Released:
		return append(lines, "released")
	case first.Hold != "":
		return append(lines, "held: "+first.Hold)
	case lines == nil:
		return []string{"no change, and not held"}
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
