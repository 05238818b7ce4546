package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// ceilingOf returns the path of the ceiling that a schedule shares with the autoscaler's own policy, such as
// buffer.maxReplicas. It is nil if the two policies count different things.
func ceilingOf(schedule, autoscaler *tree.Node) tree.Path {
	for _, path := range model.Ceilings() {
		own, base := schedule.Get(path[0]), autoscaler.Get(path[0])
		if own.Has() && base.Has() && (!own.Has("key") || own.Str("key") == base.Str("key")) {
			return path
		}
	}
	return nil
}

func schedulePath(key string) tree.Path { return tree.Path{"autoscaler", "schedules", key} }

// followCeilings gives the autoscaler's own ceiling to each schedule that has none.
func followCeilings(fleet *tree.Node) *tree.Node {
	autoscaler := fleet.Get("autoscaler")
	for _, schedule := range autoscaler.Get("schedules").Children() {
		if path := ceilingOf(schedule, autoscaler); path != nil && !schedule.Has(path...) {
			fleet = merge(fleet, wrap(autoscaler.Get(path...), schedulePath(schedule.Key).To(path...)...), nil)
		}
	}
	return fleet
}

// orderSchedules sorts the schedules for Agones, which uses the first one that is active. Those with dates come first,
// then those that a later layer added, then unbroken periods. Otherwise they stay as they were written.
func orderSchedules(schedules []model.Schedule, s stack) {
	// With extends, the other fleet's overrides are merged before this fleet's shared definition. So the layer in which
	// a schedule was written counts first, and the order of merging second.
	addedBy := func(schedule model.Schedule) int {
		i, path := len(s.steps)-1, schedulePath(schedule.Key)
		for i > 0 && s.steps[i-1].Has(path...) {
			i--
		}
		return int(model.LayerOf(s.layers[i].Get(path...)))*len(s.steps) + i
	}
	dated := func(schedule model.Schedule) bool {
		return schedule.Source.Has("between", "start") || schedule.Source.Has("between", "end")
	}
	slices.SortStableFunc(schedules, func(a, b model.Schedule) int {
		return cmp.Or(trueFirst(dated(a), dated(b)), addedBy(b)-addedBy(a), trueFirst(a.Cron == "", b.Cron == ""))
	})
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// checkCeiling reports a layer that raises the autoscaler's ceiling past that of an inherited schedule. The schedule
// was written to allow at least as many servers, and would now shrink the fleet whenever it is active.
func (w *workloads) checkCeiling(schedule model.Schedule, s stack) {
	final := s.steps[len(s.steps)-1]
	path := ceilingOf(schedule.Source, final.Get("autoscaler"))
	inSchedule, inBase := schedulePath(schedule.Key).To(path...), tree.Path{"autoscaler"}.To(path...)
	limit := final.Get(inSchedule...)
	if path == nil || !limit.Has() {
		return
	}
	// afterLimit is true while the layers are those that were merged after the one that sets limit. With extends, the
	// other fleet's overrides are merged before that one, and may still be of a later layer.
	afterLimit := true
	for i := len(s.steps) - 1; i > 0; i-- {
		afterLimit = afterLimit && s.layers[i].Get(inSchedule...) == nil
		before, after := s.steps[i-1].Get(inBase...), s.steps[i].Get(inBase...)
		switch {
		case before == after:
		case !before.Has() || number(after) <= number(limit):
			return
		case !afterLimit && model.LayerOf(after) <= model.LayerOf(limit):
			return
		case number(before) <= number(limit):
			message := fmt.Sprintf("this raises %s to %s, but the schedule %s lowers it to %s while it is active (%s:%d)",
				path[1], after.Text, schedule.Key, limit.Text, limit.Pos.File, limit.Pos.Line)
			where := "in this autoscaler, add"
			if fleet := model.FleetOf(limit); fleet != allFleets && (!afterLimit || model.FleetOf(after) == allFleets) {
				// Here the remedy would also reach fleets that do not have the schedule.
				where = fmt.Sprintf("in this layer, add fleets: %q: autoscaler:", fleet)
			}
			w.report(ruleScheduleCeiling, after, message, fmt.Sprintf(
				"%s schedules: %q: %s: %s: null to follow the new ceiling, or give a number there",
				where, schedule.Key, path[0], path[1]))
			return
		}
	}
}

// number returns the value of an integer that the schema has checked, or 0 for one that is absent.
func number(n *tree.Node) int64 {
	value, _ := strconv.ParseInt(n.Str(), 10, 64)
	return value
}
