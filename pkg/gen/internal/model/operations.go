package model

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/input/revision"
)

// Prices are what monthly cost is worked out from.
type Prices struct {
	Rates
	Spot     Rates  `json:"spot"`
	Currency string `json:"currency"`
}

// Rates are the cost of one core, and of one GiB, for an hour.
type Rates struct {
	CPUHour       *float64 `json:"cpuHour"`
	MemoryGiBHour *float64 `json:"memoryGiBHour"`
}

// Hold returns the reason why a region is on hold, or "".
func (p *Project) Hold(region string) string {
	if hold := p.HoldOf(region); hold != nil {
		return hold.Reason
	}
	return ""
}

// HoldOf returns a region's hold, or nil. A hold that is written in the input wins over one in the region's record.
func (p *Project) HoldOf(region string) *revision.Hold {
	if n := p.Input.Get("holds", region); n.Has() {
		// Earlier releases wrote a rollback's hold in the input, with a reason that starts like this.
		return &revision.Hold{Source: n, Reason: n.Text, Rollback: strings.HasPrefix(n.Text, "rolled back from commit ")}
	}
	if p.Revisions == nil {
		return nil
	}
	return p.Revisions.Records[region].Hold
}

// FollowsInput reports whether the region has revisions: false, so that no promotion reaches it.
func (r *Region) FollowsInput() bool { return r.Source.Str("revisions") == "false" }

// Fleet returns the fleet with that key, or nil.
func (c *Cluster) Fleet(key string) *Fleet {
	for _, f := range c.Fleets {
		if f.Key == key {
			return f
		}
	}
	return nil
}

// ByWave returns the regions in the order of a release.
func (p *Project) ByWave() []*Region {
	return slices.SortedStableFunc(slices.Values(p.Regions), func(a, b *Region) int { return a.Wave - b.Wave })
}
