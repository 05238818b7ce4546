package render

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

var ruleVerify = diag.Rule{
	ID: "verify-check", Severity: diag.Error,
	Purpose: "The check that ends a sync has floors that the fleet can reach.",
	Remedy:  "lower the floor or remove it; as it is, every sync would fail",
}

func (c *cluster) checkVerify(f *model.Fleet) {
	v := f.Verify
	if !f.AsksToVerify() {
		return
	}
	if most := mostReady(f); most > 0 && int64(v.MinReady) > most {
		c.report(ruleVerify, f.Source.Get("verify", "minReady"),
			fmt.Sprintf("minReady is %d, but the fleet keeps no more than %d Ready", v.MinReady, most))
	}
	c.checkFloor(v.Counter, "counter", sortedKeys(f.Counters))
	c.checkFloor(v.List, "list", sortedKeys(f.Lists))
}

func (c *cluster) checkFloor(floor *model.Floor, kind string, declared []string) {
	switch {
	case floor == nil:
	case !floor.Source.Has("key") || floor.MinAvailable+floor.MinCount == 0:
		c.advise(ruleVerify, floor.Source, "the floor is incomplete",
			"give key, and minAvailable or minCount of 1 or more")
	case !slices.Contains(declared, floor.Key):
		c.advise(ruleVerify, floor.Source.Get("key"), fmt.Sprintf("the fleet has no %s %q", kind, floor.Key),
			cmp.Or(diag.Suggest(floor.Key, declared), "declare it under "+kind+"s"))
	}
}

// mostReady returns the largest number of Ready servers that the fleet keeps outside its schedules, or 0 if unknown.
func mostReady(f *model.Fleet) int64 {
	for _, s := range f.Sizings() {
		if s.Schedule == nil {
			return max(s.Floor(), s.Spare(s.Ceiling()))
		}
	}
	return 0
}
