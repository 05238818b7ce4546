package adopt

import (
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// scheduleRank is the place that fleetgen gives to a chain's entry among the schedules of one layer:
// those with dates come first, and then unbroken periods come before recurring ones.
func scheduleRank(entry *tree.Node) int {
	rank, between := 0, entry.Get("schedule", "between")
	if slices.Contains([]string{"", alwaysStart}, between.Str("start")) &&
		slices.Contains([]string{"", alwaysEnd}, between.Str("end")) {
		rank += 2
	}
	if entry.Has("schedule", "activePeriod", "startCron") {
		rank++
	}
	return rank
}

// These are the dates that fleetgen writes for a schedule that has none.
const alwaysStart, alwaysEnd = "2020-01-01T00:00:00Z", "2200-01-01T00:00:00Z"

// keepScheduleOrder gives a fleet's chain as it is, where an override with named schedules would not give it back.
func keepScheduleOrder(e *entry, inherited *tree.Node) {
	autoscaler := e.want.Get("autoscaler")
	if schedulesMerge(inherited.Get("autoscaler"), autoscaler) {
		return
	}
	for _, field := range []string{"schedules", "buffer", "counter", "list", "webhook", "wasm"} {
		take(autoscaler, field)
	}
	source, _ := canonical(e.from[1])
	put(autoscaler, source.Get("spec", "policy", "chain"), "chain")
}

// schedulesMerge reports whether the autoscaler want can be written as an override of base. Schedules that a later
// layer adds move ahead of inherited ones, and it may not raise the ceiling past that of an inherited schedule.
func schedulesMerge(base, want *tree.Node) bool {
	inherited := 0
	for _, schedule := range want.Get("schedules").Children() {
		before := base.Get("schedules", schedule.Key)
		if before == nil {
			continue
		}
		inherited++
		for _, path := range model.Ceilings() {
			ceiling := func(policy *tree.Node) int64 {
				n, _ := strconv.ParseInt(policy.Str(path...), 10, 64)
				return n
			}
			if limit := ceiling(before); limit == ceiling(schedule) && ceiling(base) <= limit && limit < ceiling(want) {
				return false
			}
		}
	}
	keys := want.Get("schedules").Keys()
	return inherited == 0 || inherited == len(keys) && mergesInOrder(base.Get("schedules"), keys)
}
