package model

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/tree"
)

// Autoscaler sizes a fleet. Policy is the fallback behind Schedules, and has its Type set.
type Autoscaler struct {
	Source *tree.Node `tree:"source"`
	Metadata
	agones.Policy
	Schedules []Schedule   `json:"schedules"`
	Sync      *agones.Sync `json:"sync"`
}

// Schedule is a recurring period with a policy of its own. Its zone and dates are always set.
type Schedule struct {
	Source   *tree.Node `tree:"source"`
	Key      string     `tree:"key"`
	Cron     string     `json:"cron"`
	Duration string     `json:"duration"`
	TimeZone string     `json:"timeZone"`
	// ZoneSource is where TimeZone was set, which may be in the region.
	ZoneSource *tree.Node
	Between    agones.Between `json:"between"`
	agones.Policy
}

// Ceilings lists the path of the ceiling in each kind of policy that has one.
func Ceilings() []tree.Path {
	return []tree.Path{{"buffer", "maxReplicas"}, {"counter", "maxCapacity"}, {"list", "maxCapacity"}}
}

// FallbackID names the chain entry that holds the autoscaler's own policy.
const FallbackID = "fallback"

// Sizings returns the arithmetic of the fleet's policies, or of its fixed size.
func (f *Fleet) Sizings() agones.Sizings {
	fleet := agones.Fleet{Spec: agones.FleetSpec{Replicas: f.Replicas}}
	fleet.Spec.Template.Spec = agones.GameServerSpec{Counters: f.Counters, Lists: f.Lists}
	if f.Autoscaler == nil {
		return fleet.Sizings(nil)
	}
	return fleet.Sizings(new(f.Autoscaler.Compiled()))
}

// Compiled returns the one policy that Agones is given: a Chain, if there are schedules.
func (a *Autoscaler) Compiled() agones.Policy {
	if len(a.Schedules) == 0 {
		return a.Policy
	}
	var chain []agones.ChainEntry
	for _, s := range a.Schedules {
		schedule := &agones.SchedulePolicy{Policy: s.Policy}
		mapping.Schedule.Copy(schedule, &s)
		chain = append(chain, agones.ChainEntry{ID: s.Key, Policy: agones.Policy{Type: "Schedule", Schedule: schedule}})
	}
	if a.Type == "Chain" {
		return agones.Policy{Type: "Chain", Chain: append(chain, a.Chain...)}
	}
	return agones.Policy{Type: "Chain", Chain: append(chain, agones.ChainEntry{ID: FallbackID, Policy: a.Policy})}
}
