package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"fleetgen/pkg/gen/capacity"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// CostChange is how much more the fleets would cost in a month, with both sides at the input's present prices.
type CostChange struct {
	// Floor is with no players, Ceiling is at the largest size, and Buffer is the idle part of Ceiling.
	Floor    float64 `json:"floor"`
	Ceiling  float64 `json:"ceiling"`
	Buffer   float64 `json:"buffer"`
	Currency string  `json:"currency,omitempty"`
}

// addCost counts the fleets of one side of a cluster. The sign is -1 for the old side, and 1 for the new one.
func (c *comparison) addCost(target manifest.Target, objects []*manifest.Object, sign float64) {
	cluster := pricedAs(c.out.Model, target)
	if cluster.Prices == nil {
		return
	}
	fleets := capacity.FleetsOf(cluster, objects)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.costs, func(sum CostChange) bool { return sum.Currency == cluster.Prices.Currency })
	if i < 0 {
		i, c.costs = len(c.costs), append(c.costs, CostChange{Currency: cluster.Prices.Currency})
	}
	for _, fleet := range fleets {
		if size := fleet.Measure(nil); size.Cost != nil {
			// Each sum is rounded to cents, so that the order of the clusters does not matter.
			add := func(sum *float64, amount float64) { *sum = math.Round((*sum+sign*amount)*100) / 100 }
			add(&c.costs[i].Floor, size.Cost.Floor)
			add(&c.costs[i].Ceiling, size.Cost.Ceiling)
			add(&c.costs[i].Buffer, size.Cost.Buffer)
		}
	}
}

// pricedAs returns the cluster whose prices apply to a target. A cluster that has left the input takes the
// prices of its region's first cluster, or else the project's.
func pricedAs(project *model.Project, target manifest.Target) *model.Cluster {
	region := project.Region(target.Region)
	if region == nil {
		return &model.Cluster{Settings: project.Settings}
	}
	return cmp.Or(region.Cluster(target.Cluster), region.Clusters[0])
}

// costChanges returns the change in each currency that has one. It is unknown if a part of the old out/ did not build.
func (c *comparison) costChanges() []CostChange {
	if len(c.findings) > 0 {
		return nil
	}
	slices.SortFunc(c.costs, func(a, b CostChange) int { return strings.Compare(a.Currency, b.Currency) })
	return slices.DeleteFunc(c.costs, func(sum CostChange) bool { return sum == CostChange{Currency: sum.Currency} })
}
