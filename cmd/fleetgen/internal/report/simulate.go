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

// mostCharts is how many fleets get a chart in text. The rest have only their row and their cure.
const mostCharts = 5

const minuteLayout = "2006-01-02 15:04"

// Simulated prints a row for each fleet, and then the cause and the cure wherever requests waited.
func (p Printer) Simulated(result *simulate.Result) error {
	if p.Format == JSON {
		return p.json(result)
	}
	rows := [][]string{simulationColumns()}
	for _, f := range result.Fleets {
		rows = append(rows, simulationCells(f))
	}
	text := simulationHeading(result) + "\n\n" + table(rows)
	for i, f := range worstFirst(result) {
		if f.Outcome == nil || f.Waited == 0 && i > 0 {
			continue
		}
		text += "\n" + p.paint(f.Region+" "+f.Name+": "+waitSentence(f.Outcome), color.Bold) + "\n"
		if i < mostCharts {
			text += textChart(f.Outcome)
		}
		for _, line := range cureSentences(f.Outcome) {
			text += "  " + oneLine(line) + "\n"
		}
	}
	text += "\n"
	for _, note := range simulationNotes(result) {
		text += oneLine(note) + "\n"
	}
	return p.write(text)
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
	heading := fmt.Sprintf("From %s to %s UTC. A server boots in %s, and a match lasts %s.",
		result.Start.Format(minuteLayout), result.End.Format(minuteLayout), spellTime(result.Boot), spellTime(result.Match))
	for _, loss := range result.Losses {
		heading += fmt.Sprintf(" %s is lost at %s.", loss.Region, loss.At.Format(minuteLayout))
	}
	return heading
}

func simulationColumns() []string {
	return []string{
		"REGION", "FLEET", "REQUESTS", "WAITED", "MEAN WAIT", "LONGEST", "PEAK SERVERS", "AT CEILING", "IDLE HOURS", "COST",
	}
}

func simulationCells(f simulate.Fleet) []string {
	if f.Outcome == nil {
		return []string{f.Region, f.Name, "not simulated", "", "", "", "", "", "", ""}
	}
	seconds := func(n float64) string {
		if n == 0 {
			return "-"
		}
		return spellTime(time.Duration(math.Ceil(n)) * time.Second)
	}
	waited, cost := "0", "-"
	if f.Waited > 0 {
		waited = fmt.Sprintf("%d (%s%%)", f.Waited, number(f.WaitedPercent()))
	}
	if f.Cost != nil {
		cost = strings.TrimSpace(fmt.Sprintf("%.2f %s", f.Cost.Amount, f.Cost.Currency))
	}
	return []string{
		f.Region, f.Name, strconv.Itoa(f.Requests), waited, seconds(f.MeanWaitSeconds),
		seconds(float64(f.LongestWaitSeconds)),
		strconv.Itoa(f.PeakServers), seconds(float64(f.SecondsAtCeiling)), number(f.IdleHours), cost,
	}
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

func cureSentences(o *simulate.Outcome) []string {
	if o.NoCure != "" {
		return []string{"No larger value would help: " + o.NoCure + "."}
	}
	if len(o.Cures) == 0 {
		return nil
	}
	var causes, changes []string
	for _, cure := range o.Cures {
		cause := "the " + string(cure.Cause)
		if cure.Schedule != "" {
			cause += " " + cure.Schedule
		}
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
		changes = append(changes, fmt.Sprintf("%s: raise %s from %s to %s", cure.Pos, cure.Field, cure.From, cure.To))
	}
	lead := "Cause: " + strings.Join(causes, " and ") + ". No request waited in a replay with these smallest values:"
	return append([]string{lead}, changes...)
}

func simulationNotes(result *simulate.Result) []string {
	var notes []string
	for _, f := range result.Fleets {
		if f.Outcome == nil {
			notes = append(notes, fmt.Sprintf("%s %s is not simulated: %s.", f.Region, f.Name, f.NotSimulated))
		} else if f.Interrupted > 0 {
			notes = append(notes, fmt.Sprintf("Losing %s interrupted %d %s of %s, which were requested again at once.",
				f.Region, f.Interrupted, cmp.Or(f.Key, "matches"), f.Name))
		}
	}
	if result.AssumedZone != "" {
		notes = append(notes, "Times with no zone were read as "+result.AssumedZone+". Use --time-zone if that is wrong.")
	}
	return append(notes, "Nodes are assumed to be there: the time to add one is not counted.")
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
