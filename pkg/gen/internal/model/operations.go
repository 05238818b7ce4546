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

// Hold returns the reason why wave promotions pass a region by, or "".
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

// Build is the image that a fleet or a service runs on one cluster.
type Build struct {
	Cluster, Workload, Image string
	// CanaryOf is the key of the fleet whose canary this is, or "". A canary takes no pin.
	CanaryOf string
}

// Builds lists what the region's fleets and services run, cluster by cluster.
func (r *Region) Builds() []Build {
	var builds []Build
	for _, c := range r.Clusters {
		for _, f := range c.Fleets {
			builds = append(builds, Build{c.Name, f.Key, f.Image, f.CanaryOf})
		}
		for _, s := range c.Services {
			builds = append(builds, Build{c.Name, s.Key, s.Image, ""})
		}
	}
	return builds
}

// Images lists the builds of one workload in the region. There are several only where clusters differ.
func (r *Region) Images(workload string) []string {
	var images []string
	for _, b := range r.Builds() {
		if b.Workload == workload && !slices.Contains(images, b.Image) {
			images = append(images, b.Image)
		}
	}
	return images
}

// ByWave returns the regions in the order of a release.
func (p *Project) ByWave() []*Region {
	return slices.SortedStableFunc(slices.Values(p.Regions), func(a, b *Region) int { return a.Wave - b.Wave })
}
