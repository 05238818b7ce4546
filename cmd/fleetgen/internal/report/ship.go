package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"fleetgen/pkg/gen/ship"
	"fleetgen/pkg/gen/status"
)

// Ship prints how a release ended: its findings, the cause of a failure, each region, and one line that sums up.
func (p Printer) Ship(r *ship.Result) error {
	switch {
	case p.Format == JSON:
		r.Regions, r.Findings = orEmpty(r.Regions), orEmpty(r.Findings)
		return p.json(r)
	case p.Format == Markdown:
		return p.write(shipMarkdown(r))
	case r.Outcome == ship.Refused && r.Revision == "":
		return p.Findings(r.Findings)
	}
	return p.write(p.shipCause(r) + table(shipRows(r.Regions, 0)) + oneLine(shipSummary(r)) + "\n")
}

func (p Printer) shipCause(r *ship.Result) string {
	return p.findingLines(r.Findings) + p.troubleText(cmp.Or(r.Cause, &status.Report{}))
}

func shipSummary(r *ship.Result) string {
	count := map[ship.State]int{}
	for _, region := range r.Regions {
		count[region.State]++
	}
	switch r.Outcome {
	case ship.Shipped:
		return fmt.Sprintf("shipped revision %s to %s", r.Revision, plural(count[ship.Passed], "region"))
	case ship.NothingNew:
		return fmt.Sprintf("nothing to ship: revision %s is in every region that is not skipped", r.Revision)
	case ship.Failed:
		return fmt.Sprintf("%s; %s rolled back", r.Reason, plural(count[ship.RolledBack], "region"))
	case ship.Stopped:
		return fmt.Sprintf("stopped: %s. Nothing was rolled back; run ship again to carry on", r.Reason)
	}
	return "stopped: the promotion has errors"
}

// shipMarkdown is for a CI job's summary. All that users or clusters wrote is in code spans and fences.
func shipMarkdown(r *ship.Result) string {
	text := "### fleetgen ship\n\n" + codeSpan(shipSummary(r)) +
		"\n\n| Wave | Region | Revision | State | |\n|---|---|---|---|---|\n"
	for _, row := range shipRows(r.Regions, 0)[1:] {
		if row[4] != "" {
			row[4] = strings.ReplaceAll(codeSpan(row[4]), "|", `\|`)
		}
		text += "| " + strings.Join(row, " | ") + " |\n"
	}
	if cause := (Printer{}).shipCause(r); cause != "" {
		text += "\n" + fenced(cause)
	}
	return text
}

// shipRows has a heading and a row for each region. Given the soak's length, it says how far each soak has come.
func shipRows(regions []*ship.Region, soak time.Duration) [][]string {
	rows := [][]string{{"WAVE", "REGION", "REVISION", "STATE", ""}}
	for _, region := range regions {
		state, note := string(region.State), region.Why
		if look := region.Look; look != nil && note == "" {
			switch region.State {
			case ship.Arriving, ship.RollingBack:
				note = awaited(look)
			case ship.Soaking, ship.Passed:
				if note = "no fleet was soaked"; len(look.Fleets) > 0 && look.Fleets[0].Soak != nil {
					note = soakSeen(look.Fleets)
				}
			}
			if region.State == ship.Soaking && soak > 0 {
				state += fmt.Sprintf(" %s of %s", time.Duration(look.SoakSeconds)*time.Second, soak)
			}
		}
		rows = append(rows, []string{strconv.Itoa(region.Wave), region.Name, cmp.Or(region.Revision, "-"), state, note})
	}
	return rows
}

// ShipProgress shows a release as it goes: on a terminal as a table that is redrawn, and elsewhere as plain lines.
type ShipProgress struct {
	Out io.Writer
	// Width and Height are zero unless Out is a terminal.
	Width, Height int
	Soak          time.Duration

	// drawn counts the lines of the table on the screen, and findings those that have been printed.
	drawn, findings int
	owed            string
	printed         map[string]printedRow
}

type printedRow struct {
	state ship.State
	note  string
	at    time.Time
}

// Show prints what has changed.
func (s *ShipProgress) Show(r *ship.Result) {
	s.Erase()
	s.findings = min(s.findings, len(r.Findings))
	text := Printer{}.findingLines(r.Findings[s.findings:])
	if r.Owed != s.owed {
		text, s.owed = text+oneLine(r.Owed)+"\n", r.Owed
	}
	if s.findings = len(r.Findings); s.Width > 0 {
		text += s.table(r.Regions)
	} else {
		text += s.lines(r.Regions)
	}
	_, _ = io.WriteString(s.Out, text)
}

// Erase takes the table off the screen.
func (s *ShipProgress) Erase() {
	if s.drawn > 0 {
		_, _ = fmt.Fprintf(s.Out, "\x1b[%dA\x1b[J", s.drawn)
	}
	s.drawn = 0
}

// table fits the screen, or else it could not be redrawn. If there are too many regions, it shows those under way.
func (s *ShipProgress) table(regions []*ship.Region) (text string) {
	if room := max(s.Height-2, 1); len(regions) > room {
		regions = slices.DeleteFunc(slices.Clone(regions), func(r *ship.Region) bool { return !underWay(r.State) })
		regions = regions[:min(len(regions), room)]
	}
	for line := range strings.Lines(table(shipRows(regions, s.Soak))) {
		text += fmt.Sprintf("%.*s\n", s.Width-1, strings.TrimSuffix(line, "\n"))
		s.drawn++
	}
	return text
}

func underWay(s ship.State) bool {
	return s == ship.Arriving || s == ship.Soaking || s == ship.RollingBack
}

// lines has a line for each region whose state has changed. Lesser news waits ten seconds, and a soak's a minute.
func (s *ShipProgress) lines(regions []*ship.Region) (text string) {
	if s.printed == nil {
		s.printed = map[string]printedRow{}
	}
	for i, row := range shipRows(regions, s.Soak)[1:] {
		state, last := regions[i].State, s.printed[row[1]]
		quiet := time.Minute
		if state != ship.Soaking && row[4] != last.note {
			quiet = 10 * time.Second
		}
		if state != ship.Waiting && (state != last.state || underWay(state) && time.Since(last.at) > quiet) {
			s.printed[row[1]] = printedRow{state, row[4], time.Now()}
			text += oneLine(strings.TrimSuffix(fmt.Sprintf("wave %s, %s: %s: %s", row[0], row[1], row[3], row[4]), ": ")) + "\n"
		}
	}
	return text
}
