package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/simulate"
)

// mostCharts is how many fleets have their chart in view. In text, the rest have only their row.
const mostCharts = 3

const minuteLayout = "2006-01-02 15:04"

// Simulated prints the verdict, a row for each fleet, the worst fleets' charts, and what the tuner advises.
func (p Printer) Simulated(result *simulate.Result) error {
	if p.Format == JSON {
		return p.json(result)
	}
	text := p.paint(simulationVerdict(result), color.Bold) + "\n" + oneLine(simulationHeading(result)) + "\n\n" +
		table(simulationRows(result.Fleets))
	for i, f := range worstFirst(result) {
		if f.Outcome == nil || i > 0 && (i >= mostCharts || !result.NeedsAction(f)) {
			break
		}
		text += "\n" + p.paint(f.Region+" "+f.Name+": "+waitSentence(f.Outcome), color.Bold) + "\n" + textChart(f.Outcome)
		if f.Waited > 0 {
			text += "  " + causeSentence(f.Outcome) + "\n"
		}
	}
	if result.Tuning != nil {
		text += "\n" + p.paint(oneLine(tuningVerdict(result)), color.Bold) + "\n"
		if rows := tuningRows(result); len(rows) > 1 {
			text += "\n" + table(rows)
		}
		text += editsText(result.Tuning)
	}
	text += "\n"
	for _, note := range simulationNotes(result) {
		text += oneLine(note) + "\n"
	}
	return p.write(text)
}

// simulationVerdict says in one sentence whether anything has to be done.
func simulationVerdict(result *simulate.Result) string {
	simulated, over := 0, 0
	for _, f := range result.Fleets {
		if f.Outcome != nil {
			simulated++
		}
		if result.NeedsAction(f) {
			over++
		}
	}
	switch {
	case simulated == 0:
		return "No fleet could be simulated."
	case over == 1 && simulated == 1:
		return fmt.Sprintf("More than %g%% of requests wait.", result.MaxWaiting)
	case over == 0:
		return fmt.Sprintf("No fleet makes more than %g%% of its requests wait.", result.MaxWaiting)
	}
	return fmt.Sprintf("More than %g%% of requests wait in %d of %s.", result.MaxWaiting, over, plural(simulated, "fleet"))
}

// worstFirst orders the fleets by the share of requests that waited. Those that were not simulated come last.
func worstFirst(result *simulate.Result) []simulate.Fleet {
	share := func(f simulate.Fleet) float64 {
		if f.Outcome == nil {
			return -1
		}
		return f.WaitedPercent()
	}
	return slices.SortedStableFunc(slices.Values(result.Fleets), func(a, b simulate.Fleet) int {
		return cmp.Compare(share(b), share(a))
	})
}

func simulationHeading(result *simulate.Result) string {
	heading := fmt.Sprintf("From %s to %s UTC", result.Start.Format(minuteLayout), result.End.Format(minuteLayout))
	if result.Cost != nil {
		heading += ", the servers cost " + money(result.Cost)
	}
	heading += "."
	for _, loss := range result.Losses {
		heading += fmt.Sprintf(" %s is lost at %s.", loss.Region, loss.At.Format(minuteLayout))
	}
	return heading
}

// simulationRows returns a header, and a row for each fleet.
func simulationRows(fleets []simulate.Fleet) [][]string {
	rows := [][]string{{
		"REGION", "FLEET", "BOOT", "MATCH", "REQUESTS", "WAITED", "MEAN WAIT", "LONGEST", "PEAK SERVERS", "AT CEILING",
		"IDLE HOURS", "COST",
	}}
	for _, f := range fleets {
		if f.Outcome == nil {
			rows = append(rows, []string{f.Region, f.Name, "", "", "not simulated", "", "", "", "", "", "", ""})
			continue
		}
		rows = append(rows, []string{
			f.Region, f.Name, spellSeconds(f.BootSeconds), spellSeconds(f.MatchSeconds), strconv.Itoa(f.Requests),
			waited(f.Outcome), spellSeconds(f.MeanWaitSeconds), spellSeconds(float64(f.LongestWaitSeconds)),
			strconv.Itoa(f.PeakServers), spellSeconds(float64(f.SecondsAtCeiling)), number(f.IdleHours), money(f.Cost),
		})
	}
	return rows
}

func waited(o *simulate.Outcome) string {
	if o.Waited == 0 {
		return "0"
	}
	return fmt.Sprintf("%d (%s%%)", o.Waited, number(o.WaitedPercent()))
}

func money(cost *simulate.Cost) string {
	if cost == nil {
		return "-"
	}
	return strings.TrimSpace(fmt.Sprintf("%.2f %s", cost.Amount, cost.Currency))
}

func spellSeconds(n float64) string {
	if n == 0 {
		return "-"
	}
	return spellTime(time.Duration(math.Ceil(n)) * time.Second)
}

// spellTime writes a duration without the zeros at its end, as in 20m.
func spellTime(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

func waitSentence(o *simulate.Outcome) string {
	sentence := fmt.Sprintf("%d of %s waited", o.Waited, plural(o.Requests, "request"))
	switch {
	case o.Waited == 0:
		return "no request waited"
	case o.NeverServed > 0:
		return sentence + fmt.Sprintf(", and %d never got a server", o.NeverServed)
	}
	return sentence
}

func causeSentence(o *simulate.Outcome) string {
	return map[simulate.Cause]string{
		simulate.Buffer:    "Cause: the buffer. It ran out before new servers were Ready.",
		simulate.Ceiling:   "Cause: the ceiling. The fleet could not grow any further.",
		simulate.NoServers: "Cause: the fleet is lost or draining, and has no failover left.",
	}[o.Cause]
}

func tuningVerdict(result *simulate.Result) string {
	t := result.Tuning
	switch {
	case t.Refusals != nil:
		return "The values that were found would be refused: " + t.Refusals[0].Pos.String() + ": " + t.Refusals[0].Message
	case len(t.Edits)+len(t.Resets) == 0:
		return "There are no better values than the input's own."
	case result.Cost != nil && t.Cost != nil:
		return fmt.Sprintf("In a replay with the lines below, the servers cost %s, which is %s.",
			money(t.Cost), moreOrLess(t.Cost.Amount-result.Cost.Amount, t.Cost.Currency))
	}
	hours := 0.0
	for _, f := range result.Fleets {
		if f.TunedOutcome != nil {
			hours += f.TunedOutcome.ServerHours - f.ServerHours
		}
	}
	return "A replay with the lines below takes " + moreOrLess(hours, "server hours") + "."
}

func moreOrLess(change float64, unit string) string {
	amount := strings.TrimSpace(fmt.Sprintf("%.2f %s", math.Abs(change), unit))
	if change > 0 {
		return amount + " more"
	}
	return amount + " less"
}

// tuningRows returns a header, and a row for each fleet whose figures the edits change.
func tuningRows(result *simulate.Result) [][]string {
	rows := [][]string{{"REGION", "FLEET", "WAITED", "IDLE HOURS", "COST"}}
	for _, f := range result.Fleets {
		if after := f.TunedOutcome; after != nil && (after.Waited != f.Waited || after.ServerHours != f.ServerHours) {
			cost := "-"
			if f.Cost != nil && after.Cost != nil {
				cost = moreOrLess(after.Cost.Amount-f.Cost.Amount, f.Cost.Currency)
			}
			rows = append(rows, []string{
				f.Region, f.Name, waited(f.Outcome) + " → " + waited(after),
				number(f.IdleHours) + " → " + number(after.IdleHours), cost,
			})
		}
	}
	return rows
}

// editsText writes the edits as CUE, each under a comment that says where it goes.
func editsText(t *simulate.Tuning) (text string) {
	for _, e := range t.Edits {
		where := fmt.Sprintf("Replace %s:%d", e.File, e.Line)
		if e.Line == 0 {
			where = "Add to " + e.File
		}
		text += "\n// " + oneLine(where+", for "+abridge(e.Fleets, 3)) + "\n" + e.CUE + "\n"
	}
	for _, command := range t.Resets {
		text += "\n// Then run: " + oneLine(command) + "\n"
	}
	return text
}

func simulationNotes(result *simulate.Result) []string {
	var notes []string
	note := func(format string, values ...any) { notes = append(notes, fmt.Sprintf(format, values...)) }
	for _, f := range result.Fleets {
		if f.Outcome == nil {
			note("%s %s is not simulated: %s.", f.Region, f.Name, f.NotSimulated)
			continue
		}
		if f.Interrupted > 0 {
			note("Losing %s interrupted %d %s of %s, which were requested again at once.",
				f.Region, f.Interrupted, cmp.Or(f.Key, "matches"), f.Name)
		}
		if f.NotTuned != "" {
			note("Too many requests for %s %s still wait: %s.", f.Region, f.Name, f.NotTuned)
		}
		if f.Doubt != "" {
			note("The demand for %s %s may have been higher, so --tune lowers none of its values: %s.",
				f.Region, f.Name, f.Doubt)
		}
	}
	if len(result.Unrecorded) > 0 {
		note("Prometheus has no demand for %s.", abridge(result.Unrecorded, 5))
	}
	if result.Sampled {
		note("Samples hide short bursts, so at least this many requests would wait.")
	}
	if result.AssumedZone != "" {
		note("Times with no zone were read as %s. Use --time-zone if that is wrong.", result.AssumedZone)
	}
	note("Nodes are assumed to be there: the time to add one is not counted.")
	if result.Tuning == nil {
		note("Add --tune for the cheapest values with which at most %g%% of requests wait.", result.MaxWaiting)
	}
	return notes
}

// textChart draws demand, servers and waiting requests over time, each to the scale of its own peak.
func textChart(o *simulate.Outcome) string {
	const width = 60
	levels := []rune(" ▁▂▃▄▅▆▇█")
	row := func(name string, of func(simulate.Sample) int) []string {
		var columns []int
		for samples := range slices.Chunk(o.Samples, (len(o.Samples)+width-1)/width) {
			columns = append(columns, of(slices.MaxFunc(samples, func(a, b simulate.Sample) int { return of(a) - of(b) })))
		}
		peak, line := slices.Max(columns), ""
		for _, value := range columns {
			line += string(levels[(value*(len(levels)-1)+max(peak, 1)-1)/max(peak, 1)])
		}
		return []string{"  " + name, "│" + line + "│", "peak " + strconv.Itoa(peak)}
	}
	return table([][]string{
		row("demand", func(s simulate.Sample) int { return s.Demand }),
		row("servers", func(s simulate.Sample) int { return s.Servers }),
		row("waiting", func(s simulate.Sample) int { return s.Waiting }),
	})
}
