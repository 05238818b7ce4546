package agones

import (
	"time"

	"github.com/robfig/cron/v3"
)

// earlyStart is how long before its cron time Agones starts a period.
const earlyStart = 90 * time.Second

// Calendar says when a schedule is active. It is not safe for concurrent use.
type Calendar struct {
	between Between
	// starts is nil for a schedule that is active for the whole time between its dates.
	starts cron.Schedule
	zone   *time.Location
	length time.Duration
	// next is the start of the first period that had not ended at the time that was last asked about.
	next time.Time
}

// Calendar returns the calendar of a schedule that has been validated.
func (s *SchedulePolicy) Calendar() *Calendar {
	c := &Calendar{between: s.Between}
	// Without a duration, the first period never ends.
	if period := s.ActivePeriod; period.StartCron != "" && period.Duration != "" {
		c.starts, _ = cron.ParseStandard(period.StartCron)
		c.zone, _ = time.LoadLocation(period.Timezone)
		c.length, _ = time.ParseDuration(period.Duration)
	}
	return c
}

// Active decides as Agones does. Each call must have a time that is no earlier than the one before.
func (c *Calendar) Active(at time.Time) bool {
	if at.Before(c.between.Start.Time) || !c.between.End.IsZero() && at.After(c.between.End.Time) {
		return false
	}
	if c.starts == nil || c.zone == nil {
		return true
	}
	if !at.Before(c.next.Add(c.length)) {
		c.next = c.starts.Next(at.Add(-c.length).In(c.zone))
		if c.next.IsZero() { // The cron names a day that never comes, such as 30 February.
			c.next = at.AddDate(100, 0, 0)
		}
	}
	return at.After(c.next.Add(-earlyStart))
}
