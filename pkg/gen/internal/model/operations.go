package model

import "slices"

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
func (p *Project) Hold(region string) string { return p.Input.Str("holds", region) }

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
