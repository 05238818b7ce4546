package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"fleetgen/pkg/gen/capacity"
)

// Capacity prints a row for each fleet on each cluster, and the totals.
func (p Printer) Capacity(r *capacity.Report) error {
	if p.Format == JSON {
		return p.json(r)
	}
	rows := [][]string{{"REGION", "FLEET", "POLICY", "", "SERVERS", "CPU", "MEMORY GiB", "HOST PORTS", "IDLE", "SPOT", ""}}
	var largest int64
	var unsized []string
	for _, region := range r.Regions {
		for _, f := range region.Fleets {
			largest = max(largest, f.Peak.Servers)
			if f.Cost != nil {
				rows[0][len(rows[0])-1] = "PER MONTH"
			}
			for _, container := range f.Unsized {
				unsized = append(unsized, f.Name+"/"+container)
			}
		}
	}
	for _, region := range r.Regions {
		several := slices.ContainsFunc(region.Fleets, func(f capacity.Fleet) bool {
			return f.Cluster != region.Fleets[0].Cluster
		})
		for _, f := range region.Fleets {
			place := region.Name
			if several {
				place += "/" + f.Cluster
			}
			rows = append(rows, append([]string{place, f.Name, f.Policy, bar(f.Range, largest)}, rangeCells(f.Range)...))
		}
		rows = append(rows, append([]string{region.Name, "(all)", "", ""}, rangeCells(region.Total)...),
			make([]string, len(rows[0])))
	}
	if len(r.Regions) > 1 {
		rows = append(rows, append([]string{"(all)", "(all)", "", ""}, rangeCells(r.Total)...), make([]string, len(rows[0])))
	}
	return p.write(table(rows) + capacityNotes(r, unsized))
}

func capacityNotes(r *capacity.Report, unsized []string) string {
	when := "over all schedules"
	if r.At != nil {
		when = "at " + r.At.Format(time.RFC3339)
	}
	notes := "Each cell is floor █ – ceiling ▒ + rollout surge ░, " + when +
		". IDLE and SPOT are shares of the ceiling's servers.\n"
	if r.Total.Open {
		notes += "?: a webhook, or something else outside the input, decides; there may be more.\n"
	}
	slices.Sort(unsized)
	if len(unsized) > 0 {
		notes += "Counted too low, for want of a CPU or memory request: " +
			oneLine(abridge(slices.Compact(unsized), 5)) + "\n"
	}
	return notes
}

func rangeCells(r capacity.Range) []string {
	open := ""
	if r.Open {
		open = "?"
	}
	cell := func(of func(capacity.Usage) float64) string {
		text := span(number(of(r.Floor)), number(of(r.Ceiling))) + open
		if surge := of(r.Peak) - of(r.Ceiling); surge > 0 {
			text += " +" + number(surge)
		}
		return text
	}
	share := func(part capacity.Usage) string {
		if part.Servers == 0 {
			return "-"
		}
		return fmt.Sprintf("%.0f%%", 100*float64(part.Servers)/float64(r.Ceiling.Servers))
	}
	cost := ""
	if r.Cost != nil {
		cost = span(fmt.Sprintf("%.0f", r.Cost.Floor), fmt.Sprintf("%.0f", r.Cost.Ceiling)) + open + " " + r.Cost.Currency
	}
	return []string{
		cell(func(u capacity.Usage) float64 { return float64(u.Servers) }),
		cell(func(u capacity.Usage) float64 { return float64(u.MilliCPU) / 1000 }),
		cell(func(u capacity.Usage) float64 { return float64(u.MemoryBytes) / (1 << 30) }),
		cell(func(u capacity.Usage) float64 { return float64(u.HostPorts) }),
		share(r.Idle), share(r.Spot), cost,
	}
}

func span(floor, ceiling string) string {
	if floor == ceiling {
		return floor
	}
	return floor + "–" + ceiling
}

// number keeps one decimal, or two for what would otherwise look like much less or nothing.
func number(n float64) string {
	scale := 10.0
	if n < 1 {
		scale = 100
	}
	return strconv.FormatFloat(math.Round(n*scale)/scale, 'f', -1, 64)
}

// bar draws a fleet's servers to the scale of the largest.
func bar(r capacity.Range, largest int64) string {
	const width = 12
	cells := func(u capacity.Usage) int {
		return int(math.Ceil(width * float64(u.Servers) / float64(max(largest, 1))))
	}
	floor, ceiling := cells(r.Floor), cells(r.Ceiling)
	return strings.Repeat("█", floor) + strings.Repeat("▒", ceiling-floor) + strings.Repeat("░", cells(r.Peak)-ceiling)
}
