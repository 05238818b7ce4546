package check

import (
	"time"

	"fleetgen/pkg/gen/internal/agones"
)

func (p scalingPolicy) schedule() *agones.SchedulePolicy {
	if p.Type != "Schedule" {
		return nil
	}
	return p.Schedule
}

func scheduleTimes(c *check, p scalingPolicy) {
	s := p.schedule()
	if s == nil {
		return
	}
	at, start, end := p.at.to("schedule.between"), s.Between.Start.Time, s.Between.End.Time
	const both = "give both start and end; for a schedule with no end, use a far date"
	switch {
	case start.IsZero() && end.IsZero():
		c.at(at).fix(both).say("between is required, though the CRD does not say so")
	case start.IsZero():
		c.at(at.to("start")).fix(both).say("between.start is required, though the CRD does not say so")
	case end.IsZero():
		c.at(at.to("end")).fix(both).say("between.end is required, though the CRD does not say so")
	case end.Before(start):
		c.at(at.to("end"), at.to("start")).fix("swap them").say("the schedule ends before it starts")
	}
}

func scheduleEnded(c *check, p scalingPolicy) {
	if s := p.schedule(); s != nil && !s.Between.End.IsZero() && s.Between.End.Time.Before(c.options.Now) {
		c.at(p.at.to("schedule.between.end")).say("the schedule ended on %s, so Agones refuses to create or change "+
			"this autoscaler", s.Between.End.UTC().Format(time.DateOnly))
	}
}

func schedulePeriod(c *check, p scalingPolicy) {
	s := p.schedule()
	if s == nil {
		return
	}
	at, period := p.at.to("schedule.activePeriod"), s.ActivePeriod
	if period.Timezone != "" {
		c.requireFormat("zone", period.Timezone, at.to("timezone"))
	}
	if period.StartCron != "" && c.requireFormat("cron", period.StartCron, at.to("startCron")) {
		c.requireFormat("recurring", period.StartCron, at.to("startCron"))
	}
	if period.Duration != "" && c.requireFormat("duration", period.Duration, at.to("duration")) && period.StartCron != "" {
		if length, _ := time.ParseDuration(period.Duration); length <= 0 {
			c.at(at.to("duration")).fix("use a positive duration").say("a period of %s is never active", period.Duration)
		}
	}
}

func scheduleEnding(c *check, p scalingPolicy) {
	const notice = 30 * 24 * time.Hour
	if s := p.schedule(); s != nil && !s.Between.End.IsZero() && s.Between.End.Time.Before(c.options.Now.Add(notice)) {
		c.at(p.at.to("schedule.between.end")).
			say("the schedule ends on %s, and Agones refuses every change after that", s.Between.End.UTC().Format(time.DateOnly))
	}
}
