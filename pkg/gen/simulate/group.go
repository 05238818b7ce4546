package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// site is one fleet in one region, with the demand for it.
type site struct {
	region, fleet string
	// pools has one entry for each cluster that runs the fleet and is not draining.
	pools []*poolSpec
	// key is the counter or list that demand is counted in, or "".
	key          string
	notSimulated string
	// settings are the values of the input that size the pools.
	settings []*setting

	points []point
	// lostAt is in seconds since the epoch. It is the largest number for a region that is never lost.
	lostAt int64
	// failover lists where the demand goes once the site is lost, or if it has no pool.
	failover []*site
	group    *group
}

// group is the sites that must be replayed together, because demand fails over between them. Most have one site.
type group struct {
	sites []*site
	// start is in seconds since the epoch, and step is in seconds. The other times are in steps.
	start        int64
	step, steps  int
	boot, match  int
	reuseServers bool
}

func (g *group) timeAt(step int) time.Time { return time.Unix(g.start+int64(step*g.step), 0).UTC() }

// stepsIn rounds a duration up to whole steps.
func (g *group) stepsIn(d time.Duration) int { return int(math.Ceil(d.Seconds() / float64(g.step))) }

// siteFinder makes each site once.
type siteFinder struct {
	regions map[string]*model.Region
	// objects are each cluster's rendered objects, by region and cluster.
	objects map[[2]string][]*manifest.Object
	losses  []Loss
	sites   map[[2]string]*site
	// found lists the sites in the order in which they were made.
	found []*site
}

func makeGroups(out *gen.Output, d *demand, losses []Loss, options Options) ([]*group, diag.Findings) {
	finder := &siteFinder{
		regions: map[string]*model.Region{}, objects: map[[2]string][]*manifest.Object{},
		losses: losses, sites: map[[2]string]*site{},
	}
	for _, region := range out.Model.Regions {
		finder.regions[region.Name] = region
	}
	for _, target := range out.Targets {
		finder.objects[[2]string{target.Region, target.Cluster}] = target.Objects
	}
	for _, c := range d.curves {
		s := finder.site(c.region, c.fleet)
		switch {
		case s == nil:
			return nil, diag.Findings{finder.unknown(d, c)}
		case s.points != nil:
			message := fmt.Sprintf("%s is another name of %s, which has rows already", c.fleet, s.fleet)
			return nil, diag.Findings{d.mistake(c.line, message, "use one name throughout")}
		}
		s.points = c.points
		if s.lostAt != math.MaxInt64 || len(s.pools) == 0 {
			finder.linkFailover(s)
		}
	}
	var groups []*group
	for _, s := range finder.found {
		if s.group.sites[0] == s {
			groups = append(groups, s.group.withTimes(options))
		}
	}
	return groups, nil
}

// site finds a fleet by its key in the input or by its Fleet's name. It returns nil if the region does not have it.
func (f *siteFinder) site(regionName, fleetName string) *site {
	region := f.regions[regionName]
	if region == nil {
		return nil
	}
	key := fleetName
	for _, c := range region.Clusters {
		named := slices.IndexFunc(c.Fleets, func(fleet *model.Fleet) bool { return fleet.Name == fleetName })
		if named >= 0 && c.Fleet(fleetName) == nil {
			key = c.Fleets[named].Key
		}
	}
	if s := f.sites[[2]string{regionName, key}]; s != nil {
		return s
	}
	s := &site{region: regionName, fleet: key, lostAt: math.MaxInt64}
	s.group = &group{sites: []*site{s}}
	for _, loss := range f.losses {
		if loss.Region == regionName {
			s.lostAt = loss.At.Unix()
		}
	}
	exists := false
	for _, c := range region.Clusters {
		name := key
		if fleet := c.Fleet(key); fleet != nil {
			name = fleet.Name
		}
		exists = s.addPool(c, f.objects[[2]string{regionName, c.Name}], name) || exists
	}
	if !exists {
		return nil
	}
	f.sites[[2]string{regionName, key}], f.found = s, append(f.found, s)
	return s
}

func (f *siteFinder) unknown(d *demand, c *curve) diag.Finding {
	region := f.regions[c.region]
	if region == nil {
		known := slices.Sorted(maps.Keys(f.regions))
		return d.mistake(c.line, fmt.Sprintf("there is no region %q", c.region),
			cmp.Or(diag.Suggest(c.region, known), "`fleetgen region list` shows the regions"))
	}
	var known []string
	for _, fleet := range region.Clusters[0].Fleets {
		known = append(known, fleet.Key)
	}
	return d.mistake(c.line, fmt.Sprintf("region %s has no fleet %q", c.region, c.fleet),
		cmp.Or(diag.Suggest(c.fleet, known), "`fleetgen capacity` shows each region's fleets"))
}

// linkFailover puts the same fleet of each failover region into the site's group.
func (f *siteFinder) linkFailover(s *site) {
	for _, name := range f.regions[s.region].Failover {
		other := f.site(name, s.fleet)
		if other == nil {
			continue
		}
		s.failover = append(s.failover, other)
		if other.group != s.group {
			joining := other.group.sites
			s.group.sites = append(s.group.sites, joining...)
			for _, member := range joining {
				member.group = s.group
			}
		}
	}
}

// withTimes sets the span of the replay, which is from the group's first row to its last.
func (g *group) withTimes(options Options) *group {
	g.start = math.MaxInt64
	end := int64(math.MinInt64)
	for _, s := range g.sites {
		if len(s.points) > 0 {
			g.start, end = min(g.start, s.points[0].at), max(end, s.points[len(s.points)-1].at)
		}
	}
	g.step = stepOf(end - g.start)
	g.steps = int(end-g.start) / g.step
	g.boot, g.match, g.reuseServers = g.stepsIn(options.Boot), g.stepsIn(options.Match), options.ReuseServers
	return g
}
