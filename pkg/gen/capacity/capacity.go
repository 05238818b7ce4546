// Package capacity works out how small and how large each fleet can get, and what that takes.
package capacity

import (
	"math"
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Usage is what some servers request.
type Usage struct {
	Servers     int64 `json:"servers"`
	MilliCPU    int64 `json:"milliCPU"`
	MemoryBytes int64 `json:"memoryBytes"`
	HostPorts   int64 `json:"hostPorts"`
}

// times and plus stop at the largest number, so that a very large ceiling does not overflow.
func (u Usage) times(n int64) Usage {
	times := func(a int64) int64 { return min(a, math.MaxInt64/max(n, 1)) * n }
	return Usage{times(u.Servers), times(u.MilliCPU), times(u.MemoryBytes), times(u.HostPorts)}
}

func (u Usage) plus(v Usage) Usage {
	plus := func(a, b int64) int64 { return min(a, math.MaxInt64-b) + b }
	return Usage{
		plus(u.Servers, v.Servers), plus(u.MilliCPU, v.MilliCPU), plus(u.MemoryBytes, v.MemoryBytes),
		plus(u.HostPorts, v.HostPorts),
	}
}

// Cost is for a month of HoursPerMonth, all of it at the floor or at the ceiling.
type Cost struct {
	Floor    float64 `json:"floor"`
	Ceiling  float64 `json:"ceiling"`
	Currency string  `json:"currency,omitempty"`
}

// HoursPerMonth is a twelfth of a year.
const HoursPerMonth = 730

// Range is the size of one fleet, or of several together.
type Range struct {
	// Floor is with no players, Ceiling is the most that the autoscaler allows, and Peak is a rollout at the ceiling.
	Floor   Usage `json:"floor"`
	Ceiling Usage `json:"ceiling"`
	Peak    Usage `json:"peak"`
	// Idle is the buffer that the autoscaler keeps at the ceiling.
	Idle Usage `json:"idle"`
	// Spot and OnDemand add up to Ceiling.
	Spot     Usage `json:"spot"`
	OnDemand Usage `json:"onDemand"`
	// Open is true where a webhook or the like decides, so that there may be more than Ceiling.
	Open bool `json:"open,omitempty"`
	// Cost is nil unless every fleet in the range has prices, in one currency.
	Cost *Cost `json:"monthlyCost,omitempty"`
}

// Fleet is one Fleet on one cluster.
type Fleet struct {
	Cluster string `json:"cluster"`
	Name    string `json:"fleet"`
	// Policy is what sets the ceiling: a schedule's name, a policy's type, fixed or draining.
	Policy    string `json:"policy"`
	PerServer Usage  `json:"perServer"`
	Range
	// Unsized names the containers that request no CPU or no memory, and so count for less than they use.
	Unsized []string `json:"unsized,omitempty"`
}

// Region is the fleets of all a region's clusters.
type Region struct {
	Name   string  `json:"region"`
	Fleets []Fleet `json:"fleets"`
	Total  Range   `json:"total"`
}

// Report is the capacity of some regions.
type Report struct {
	// At is nil where floors and ceilings are over all schedules.
	At      *time.Time `json:"at,omitempty"`
	Regions []Region   `json:"regions"`
	Total   Range      `json:"total"`
}

// sizeRegions sizes the Fleets among the rendered targets of the regions.
func sizeRegions(regions []*model.Region, targets []manifest.Target, at *time.Time) *Report {
	report := &Report{At: at, Regions: []Region{}}
	var all []Fleet
	for _, r := range regions {
		region := Region{Name: r.Name, Fleets: []Fleet{}}
		for _, c := range r.Clusters {
			i := slices.IndexFunc(targets, func(t manifest.Target) bool { return t.Region == r.Name && t.Cluster == c.Name })
			region.Fleets = append(region.Fleets, fleets(c, targets[i].Objects, at)...)
		}
		region.Total, all = total(region.Fleets), append(all, region.Fleets...)
		report.Regions = append(report.Regions, region)
	}
	report.Total = total(all)
	return report
}

func fleets(c *model.Cluster, objects []*manifest.Object, at *time.Time) []Fleet {
	policies := map[string]*agones.Policy{}
	for _, o := range objects {
		if o.APIVersion == agones.AutoscalingVersion {
			var autoscaler agones.FleetAutoscaler
			tree.Decode(o.Node, &autoscaler) // it has been validated
			policies[autoscaler.Spec.FleetName] = &autoscaler.Spec.Policy
		}
	}
	inputs := map[string]*model.Fleet{}
	for _, f := range c.Fleets {
		inputs[f.Name] = f
	}
	var sized []Fleet
	for _, o := range objects {
		if o.APIVersion != agones.Version || o.Kind != "Fleet" || o.IsTrial() {
			continue
		}
		var fleet agones.Fleet
		tree.Decode(o.Node, &fleet)
		input := inputs[o.Name]
		f := measure(&fleet, sizeOf(&fleet, policies[o.Name], at), input != nil && input.Spot, c)
		// A trial ends before the roll begins, so its server adds to the peak only where the roll has no surge.
		if input != nil && input.HasTrial() && f.Peak == f.Ceiling {
			f.Peak = f.Peak.plus(f.PerServer)
		}
		f.Cluster = c.Name
		sized = append(sized, f)
	}
	return sized
}

func measure(fleet *agones.Fleet, s size, spot bool, c *model.Cluster) Fleet {
	f, prices := Fleet{Name: fleet.Name, Policy: s.policy}, c.Prices
	f.PerServer, f.Unsized = perServer(&fleet.Spec.Template.Spec, c.Chart.SDKResources())
	f.Floor, f.Ceiling = f.PerServer.times(s.floor), f.PerServer.times(s.ceiling)
	f.Idle, f.Open = f.PerServer.times(s.idle), s.open
	f.Peak = f.PerServer.times(s.ceiling + fleet.Surge(s.ceiling))
	f.OnDemand = f.Ceiling
	if spot {
		f.Spot, f.OnDemand = f.Ceiling, Usage{}
	}
	if rates, priced := ratesOf(prices, spot); priced {
		monthly := func(u Usage) float64 { return cents(hourly(u, rates) * HoursPerMonth) }
		f.Cost = &Cost{monthly(f.Floor), monthly(f.Ceiling), prices.Currency}
	}
	return f
}

func total(fleets []Fleet) Range {
	var sum Range
	for i, f := range fleets {
		sum.Floor, sum.Ceiling, sum.Peak = sum.Floor.plus(f.Floor), sum.Ceiling.plus(f.Ceiling), sum.Peak.plus(f.Peak)
		sum.Idle, sum.Spot, sum.OnDemand = sum.Idle.plus(f.Idle), sum.Spot.plus(f.Spot), sum.OnDemand.plus(f.OnDemand)
		sum.Open = sum.Open || f.Open
		switch {
		case i == 0:
			sum.Cost = f.Cost
		case sum.Cost != nil && f.Cost != nil && sum.Cost.Currency == f.Cost.Currency:
			sum.Cost = &Cost{cents(sum.Cost.Floor + f.Cost.Floor), cents(sum.Cost.Ceiling + f.Cost.Ceiling), f.Cost.Currency}
		default:
			sum.Cost = nil
		}
	}
	return sum
}
