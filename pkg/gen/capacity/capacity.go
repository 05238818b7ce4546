// Package capacity works out how small and how large each fleet can get, and what that takes.
package capacity

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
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
	Floor   float64 `json:"floor"`
	Ceiling float64 `json:"ceiling"`
	// Buffer is the part of Ceiling that stands idle.
	Buffer   float64 `json:"buffer"`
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

// Run sizes the fleets of some regions or, for none, of all. With a time it
// counts only the policies that apply then. The report is nil if the findings have errors.
func Run(p *gen.Project, names []string, at *time.Time) (*Report, diag.Findings, error) {
	out, err := p.BuildObjects(manifest.SizesFleet)
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return nil, out.Findings, nil
	}
	chosen, refusal := lookup.Where{Regions: names}.Find(out.Model)
	if refusal != nil {
		return nil, refusal, nil
	}
	report, rendered := &Report{At: at, Regions: []Region{}}, ByRegion(out)
	var all []Fleet
	for _, r := range out.Model.ByWave() {
		if !slices.Contains(chosen, r) {
			continue
		}
		region := Region{Name: r.Name, Fleets: []Fleet{}}
		for _, f := range rendered[r.Name] {
			region.Fleets = append(region.Fleets, f.Measure(at))
		}
		region.Total, all = total(region.Fleets), append(all, region.Fleets...)
		report.Regions = append(report.Regions, region)
	}
	report.Total = total(all)
	return report, nil, nil
}

// ByRegion reads the Fleets of a build, and lists them by the name of their region.
func ByRegion(out *gen.Output) map[string][]*Rendered {
	fleets := map[string][]*Rendered{}
	for _, target := range out.Targets {
		cluster := out.Model.Region(target.Region).Cluster(target.Cluster)
		fleets[target.Region] = append(fleets[target.Region], FleetsOf(cluster, target.Objects)...)
	}
	return fleets
}

// Measure sizes the Fleet under the policies that can apply at a time or, for nil, ever.
func (r *Rendered) Measure(at *time.Time) Fleet {
	s, server := r.sizeAt(at), r.PerServer
	f := Fleet{Cluster: r.Cluster.Name, Name: r.Name, Policy: s.policy, PerServer: server, Unsized: r.Unsized}
	f.Floor, f.Ceiling, f.Idle, f.Open = server.times(s.floor), server.times(s.ceiling), server.times(s.idle), s.open
	f.Peak, f.OnDemand = f.Ceiling.plus(server.times(r.Surge(s.ceiling))), f.Ceiling
	// A trial ends before the roll begins, so its server adds to the peak only where the roll has no surge.
	if r.Input.HasTrial() && f.Peak == f.Ceiling {
		f.Peak = f.Peak.plus(server)
	}
	if r.spot {
		f.Spot, f.OnDemand = f.Ceiling, Usage{}
	}
	if r.Hourly != nil {
		monthly := func(servers int64) float64 { return cents(*r.Hourly * HoursPerMonth * float64(servers)) }
		f.Cost = &Cost{monthly(s.floor), monthly(s.ceiling), monthly(s.idle), r.Cluster.Prices.Currency}
	}
	return f
}

func cents(amount float64) float64 { return math.Round(amount*100) / 100 }

// size is what a policy allows, in servers.
type size struct {
	policy               string
	floor, ceiling, idle int64
	open                 bool
}

// sizeAt gives the lowest floor and the highest ceiling of the policies that can apply at a time or, for nil, ever.
func (r *Rendered) sizeAt(at *time.Time) size {
	var sizes []size
	for _, s := range r.Sizings {
		// The policies of `scale --for` stay in the chain after their time, so they count only at a given time.
		temporary := strings.HasPrefix(s.ID, model.ScalePrefix)
		if at == nil && temporary || at != nil && s.Schedule != nil && !s.Schedule.Calendar().Active(*at) {
			continue
		}
		name := s.ID
		switch {
		case r.Autoscaler == nil && s.Max == 0 && r.Spec.Replicas != nil:
			name = "draining"
		case temporary:
			name = "scale"
		case name == "" && s.Schedule != nil:
			name = "schedule"
		case model.ScheduleName(name) == model.FallbackID:
			name = strings.ToLower(s.Type)
		}
		sizes = append(sizes, size{name, s.Floor(), s.Ceiling(), s.Spare(s.Ceiling()), !s.Known()})
		if at != nil && s.Known() { // After a webhook, which may fail, the chain can go on.
			break
		}
	}
	if len(sizes) == 0 {
		return size{policy: "no schedule", open: true} // the last count stays
	}
	all := slices.MaxFunc(sizes, func(a, b size) int { return cmp.Compare(a.ceiling, b.ceiling) })
	for _, s := range sizes {
		all.floor = min(all.floor, s.floor)
		if s.open {
			all.open, all.policy = true, s.policy
		}
	}
	return all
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
			a, b := sum.Cost, f.Cost
			sum.Cost = &Cost{cents(a.Floor + b.Floor), cents(a.Ceiling + b.Ceiling), cents(a.Buffer + b.Buffer), a.Currency}
		default:
			sum.Cost = nil
		}
	}
	return sum
}
