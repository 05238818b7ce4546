package model

import (
	"cmp"
	"time"

	"github.com/robfig/cron/v3"
)

// mostWindows bounds the search for an opening, since windows can be set so that there is never one.
const mostWindows = 1000

// SyncDelay reports whether the region's sync windows forbid an automatic sync now, and until when. The time is in the
// region's zone, and is zero if the windows never open. As in Argo CD, a deny window wins, and if there is any allow
// window, one must be open.
func (r *Region) SyncDelay(now time.Time) (until time.Time, delayed bool) {
	at := now
	for range mostWindows {
		next := r.nextChance(at)
		if next.Equal(at) {
			return at.In(zone(r.TimeZone)), at.After(now)
		}
		if next.IsZero() {
			break
		}
		at = next
	}
	return time.Time{}, true
}

// nextChance returns at if a sync may start then, and otherwise the end of what bars it, or zero if that has none.
func (r *Region) nextChance(at time.Time) time.Time {
	var opens time.Time
	hasAllow, allowed := false, false
	for _, w := range r.SyncWindows {
		schedule, err := cron.ParseStandard(w.Schedule)
		duration, _ := time.ParseDuration(w.Duration)
		if err != nil {
			continue // generate refuses it
		}
		start := schedule.Next(at.Add(-duration).In(zone(cmp.Or(w.TimeZone, r.TimeZone))))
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
