package pin

import (
	"cmp"
	"time"

	"github.com/robfig/cron/v3"

	"fleetgen/pkg/gen/internal/model"
)

// mostWindows bounds the search for an opening, since windows can be set so that there is never one.
const mostWindows = 1000

// Delay is a region that its sync windows keep from syncing now.
type Delay struct {
	Region string `json:"region"`
	// Until is in the region's time zone. It is zero if the windows never open.
	Until time.Time `json:"until,omitzero"`
}

func delays(m *model.Project, moves []Move, now time.Time) []Delay {
	changed := map[string]bool{}
	for _, move := range moves {
		changed[move.Region] = changed[move.Region] || move.Changes()
	}
	var all []Delay
	for _, region := range m.Regions {
		if !changed[region.Name] {
			continue
		}
		if d, delayed := delay(region, now); delayed {
			all = append(all, d)
		}
	}
	return all
}

// delay follows Argo CD: a deny window wins, and if there is any allow window, one must be open.
func delay(region *model.Region, now time.Time) (Delay, bool) {
	at := now
	for range mostWindows {
		next := nextChance(region, at)
		if next.Equal(at) {
			return Delay{region.Name, at.In(zone(region.TimeZone))}, at.After(now)
		}
		if next.IsZero() {
			break
		}
		at = next
	}
	return Delay{Region: region.Name}, true
}

// nextChance returns at if a sync may start then, and otherwise the end of what bars it, or zero if that has none.
func nextChance(region *model.Region, at time.Time) time.Time {
	var opens time.Time
	hasAllow, allowed := false, false
	for _, w := range region.SyncWindows {
		schedule, err := cron.ParseStandard(w.Schedule)
		duration, _ := time.ParseDuration(w.Duration)
		if err != nil {
			continue // generate refuses it
		}
		start := schedule.Next(at.Add(-duration).In(zone(cmp.Or(w.TimeZone, region.TimeZone))))
		open := !start.IsZero() && !start.After(at)
		switch {
		case w.Kind == "deny" && open:
			return start.Add(duration)
		case w.Kind == "allow":
			hasAllow, allowed = true, allowed || open
			if !start.IsZero() && (opens.IsZero() || start.Before(opens)) {
				opens = start
			}
		}
	}
	if hasAllow && !allowed {
		return opens
	}
	return at
}

// zone is UTC for an unknown name, as it is in Argo CD.
func zone(name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil {
		return time.UTC
	}
	return location
}
