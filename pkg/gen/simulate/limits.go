package simulate

import (
	"fmt"
	"time"

	"fleetgen/pkg/gen/diag"
)

const (
	longestSpan   = 92 * 24 * time.Hour
	largestDemand = 1_000_000
	// mostFleetDays bounds the number of fleets, over all clusters, times the days of their demand.
	mostFleetDays = 10_000
	// mostSlotRequests bounds the requests for counters and lists, whose servers are followed one by one.
	mostSlotRequests = 1_000_000_000
)

// stepOf is how many seconds pass in one step of a replay that is that many seconds long.
func stepOf(span int64) int {
	if span > 24*60*60 {
		return 5
	}
	return 1
}

func pastLimit(file, what string) diag.Finding {
	return diag.LimitRule.At(diag.Pos{File: file}, "", what).WithRemedy("simulate fewer days or fewer fleets at a time")
}

// checkWork refuses a replay that would take minutes, before any of it runs.
func checkWork(file string, groups []*group) diag.Findings {
	var fleetDays, slotRequests float64
	for _, g := range groups {
		for _, s := range g.sites {
			fleetDays += float64(max(len(s.pools), 1)*g.steps*g.step) / (24 * 60 * 60)
			for i := 1; s.key != "" && i < len(s.points); i++ {
				a, b := s.points[i-1], s.points[i]
				slotRequests += max(a.value, b.value) * (1 + float64(b.at-a.at)/float64(g.match*g.step))
			}
		}
	}
	switch {
	case fleetDays > mostFleetDays:
		return diag.Findings{pastLimit(file, fmt.Sprintf("the fleets times their days of demand come to %.0f, "+
			"which is over %d", fleetDays, mostFleetDays))}
	case slotRequests > mostSlotRequests:
		return diag.Findings{pastLimit(file, "counters and lists would get over a billion requests")}
	}
	return nil
}
