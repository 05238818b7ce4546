package simulate

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/capacity"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// unlimited stands for a buffer or a ceiling that no demand reaches.
const unlimited = math.MaxInt32

// never is the time at which a region that stays up is lost.
const never = math.MaxInt64

// site is one fleet in one region, with the demand for it.
type site struct {
	region *model.Region
	fleet  string
	// places has an entry for each cluster that has the fleet, and pools for each of those that is not draining.
	places, pools []*poolSpec
	// key is the counter or list that demand is counted in, or "".
	key          string
	notSimulated string

	history
	match      time.Duration
	matchSteps int
	// lostAt is in seconds since the epoch.
	lostAt int64
	// failover lists where the demand goes once the site is lost, or if it has no pool.
	failover []*site
	// group is nil for a site that takes no part in the replay.
	group *group

	// outcome is that of the input's own values. It is nil for a site that was not simulated.
	outcome *Outcome
	// stuck says why no values keep the site's waits within the limit, once the tuner has found that out.
	stuck string
}

// poolSpec describes one Fleet on one cluster, as it was rendered.
type poolSpec struct {
	*capacity.Rendered
	// capacity is one server's capacity in the site's key, and taken is how much of it is in use from the start.
	capacity, taken    int
	boot, syncInterval time.Duration
	// policies are in Agones's order: the first one that is active applies.
	policies []*policy
	// changes say which policy applies from which step on.
	changes []policyChange
}

// policy is one way to size a Fleet. The tuner changes its Sizing, and given keeps the input's.
type policy struct {
	agones.Sizing
	given agones.Sizing
	// demand is the sum of the demand over the steps in which the policy applies, and at least 1 for each step.
	demand int
	// searched is true once the tuner has had its turn at the buffer.
	searched bool
}

// schedule returns the name of the policy's schedule, or "".
func (p *policy) schedule() string {
	if p.Schedule == nil || p.ID == model.AfterScaleID {
		return ""
	}
	return cmp.Or(p.ID, "schedule")
}

type policyChange struct {
	step int
	// policy is nil where none is active. The Fleet then keeps its size.
	policy *policy
}

// studio is every fleet of every region.
type studio struct {
	sites   []*site
	project *model.Project
	// named finds a site by its region, and by the fleet's key or its Fleet's name.
	named  map[[2]string]*site
	groups []*group
}

// openStudio builds a project. The studio is nil if the findings have errors.
func openStudio(p *gen.Project) (*studio, diag.Findings, error) {
	out, err := p.BuildObjects(manifest.SizesFleet)
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return nil, out.Findings, nil
	}
	return newStudio(out), nil, nil
}

// withoutScale returns the files of `fleetgen scale` without the records, and the fields of records, that drop picks.
// The field is "" for a whole record. Files that would not change are left out.
func (all *studio) withoutScale(drop func(region, fleet, field string) bool) (files []manifest.File) {
	for _, region := range all.project.Input.Get("scale").Children() {
		kept := &tree.Node{Kind: tree.Map}
		for _, record := range region.Children() {
			if !drop(region.Key, record.Key, "") {
				record = new(*record)
				record.Kids = slices.DeleteFunc(slices.Clone(record.Kids), func(field *tree.Node) bool {
					return drop(region.Key, record.Key, field.Key)
				})
				kept.Kids = append(kept.Kids, record)
			}
		}
		if !bytes.Equal(kept.JSON(), region.JSON()) {
			data := fmt.Appendf(nil, `{"scale": {%q: %s}}`, region.Key, kept.JSON())
			files = append(files, manifest.File{Path: model.ScaleFile(region.Key), Data: data})
		}
	}
	return files
}

func newStudio(out *gen.Output) *studio {
	all, rendered := &studio{project: out.Model, named: map[[2]string]*site{}}, capacity.ByRegion(out)
	for _, region := range out.Model.Regions {
		for _, f := range rendered[region.Name] {
			key := [2]string{region.Name, cmp.Or(f.Input.Key, f.Name)}
			if all.named[key] == nil {
				all.named[key] = &site{region: region, fleet: key[1], lostAt: never}
				all.sites = append(all.sites, all.named[key])
			}
			all.named[key].addPool(f)
		}
	}
	for _, s := range all.sites {
		for _, place := range s.places {
			name := [2]string{s.region.Name, place.Name}
			all.named[name] = cmp.Or(all.named[name], s)
		}
	}
	return all
}

func (s *site) addPool(f *capacity.Rendered) {
	pool := &poolSpec{Rendered: f, capacity: 1, syncInterval: agones.DefaultSyncSeconds * time.Second}
	s.places = append(s.places, pool)
	if f.Autoscaler == nil && f.Sizings[0].Max == 0 {
		return
	}
	s.pools = append(s.pools, pool)
	if a := f.Autoscaler; a != nil && a.Sync != nil && a.Sync.FixedInterval.Seconds > 0 {
		pool.syncInterval = time.Duration(a.Sync.FixedInterval.Seconds) * time.Second
	}
	for _, sizing := range f.Sizings {
		sizing.Capacity, sizing.Min = min(sizing.Capacity, unlimited), min(sizing.Min, unlimited) // Sums stay in range.
		pool.policies = append(pool.policies, &policy{Sizing: sizing, given: sizing})
		if !sizing.ByCapacity() {
			continue
		}
		switch {
		case s.key != "" && s.key != sizing.Key:
			s.notSimulated = fmt.Sprintf("its policies count both %s and %s, and demand has one unit", s.key, sizing.Key)
		case sizing.Room() <= 0:
			s.notSimulated = fmt.Sprintf("a new server has no room in %s until the game sets its capacity", sizing.Key)
		}
		s.key, pool.capacity, pool.taken = sizing.Key, int(sizing.Capacity), int(sizing.Taken)
	}
}

// group is the sites that must be replayed together, because demand fails over between them. Most have one site.
type group struct {
	sites []*site
	// start is in seconds since the epoch, and step is in seconds.
	start        int64
	step, steps  int
	reuseServers bool
}

func (g *group) timeAt(step int) time.Time { return time.Unix(g.start+int64(step*g.step), 0).UTC() }

// stepsIn rounds a duration up to whole steps.
func (g *group) stepsIn(d time.Duration) int { return int(math.Ceil(d.Seconds() / float64(g.step))) }

// take gives each site its demand, and makes the groups.
func (all *studio) take(d *demand, losses []Loss) diag.Findings {
	for _, s := range all.sites {
		if i := slices.IndexFunc(losses, func(l Loss) bool { return l.Region == s.region.Name }); i >= 0 {
			s.lostAt = losses[i].At.Unix()
		}
	}
	for _, c := range d.curves {
		s := all.named[[2]string{c.region, c.fleet}]
		switch {
		case s == nil:
			return diag.Findings{all.unknown(d, c)}
		case s.points != nil:
			message := fmt.Sprintf("%s is another name of %s, which has rows already", c.fleet, s.fleet)
			return diag.Findings{d.mistake(c.line, message, "use one name throughout")}
		}
		s.history = c.history
		s.join(s)
		if s.lostAt == never && len(s.pools) > 0 {
			continue
		}
		for _, name := range s.region.Failover {
			if other := all.named[[2]string{name, s.fleet}]; other != nil {
				s.failover = append(s.failover, other)
				s.join(other)
			}
		}
	}
	for _, s := range all.sites {
		if s.group != nil && s.group.sites[0] == s {
			all.groups = append(all.groups, s.group)
		}
	}
	return nil
}

// join brings another site, and the rest of that site's group, into this site's group.
func (s *site) join(other *site) {
	other.group = cmp.Or(other.group, &group{sites: []*site{other}})
	if other.group != s.group {
		for _, member := range other.group.sites {
			member.group, s.group.sites = s.group, append(s.group.sites, member)
		}
	}
}

func (all *studio) unknown(d *demand, c *curve) diag.Finding {
	var known []string
	if all.project.Region(c.region) == nil {
		for _, region := range all.project.Regions {
			known = append(known, region.Name)
		}
		return d.mistake(c.line, fmt.Sprintf("there is no region %q", c.region),
			cmp.Or(diag.Suggest(c.region, known), "`fleetgen region list` shows the regions"))
	}
	for _, s := range all.sites {
		if s.region.Name == c.region {
			known = append(known, s.fleet)
		}
	}
	return d.mistake(c.line, fmt.Sprintf("region %s has no fleet %q", c.region, c.fleet),
		cmp.Or(diag.Suggest(c.fleet, known), "`fleetgen capacity` shows each region's fleets"))
}

// setTimes sets the span of the replay, which is from the group's first row to its last, and each fleet's times.
func (g *group) setTimes(options Options) error {
	g.start, g.step, g.reuseServers = math.MaxInt64, 1, options.ReuseServers
	end := int64(math.MinInt64)
	for _, s := range g.sites {
		if len(s.points) > 0 {
			g.start, end = min(g.start, s.points[0].at), max(end, s.points[len(s.points)-1].at)
		}
	}
	if end-g.start > 24*60*60 {
		g.step = 5
	}
	g.steps = int(end-g.start) / g.step
	for _, s := range g.sites {
		lacks := ""
		for _, place := range s.places {
			boot := cmp.Or(stated(place.Input.Boot.Duration), options.Boot, stated(s.measuredBoot))
			match := cmp.Or(stated(place.Input.Match.Duration), options.Match, stated(s.measuredMatch))
			switch {
			case boot == nil && len(place.policies) > 0:
				lacks = "boot"
			case match == nil && s.points != nil:
				lacks = "match"
			}
			place.boot = *cmp.Or(boot, new(time.Duration))
			s.match = max(s.match, *cmp.Or(match, new(time.Second)))
		}
		s.matchSteps = g.stepsIn(s.match)
		switch remedy := fmt.Sprintf("give --%s, or set %[1]s on the fleet", lacks); {
		case lacks == "" || s.notSimulated != "":
		case options.DemandFile != "":
			return fmt.Errorf("%s in %s has no %s time: %s", s.fleet, s.region.Name, lacks, remedy)
		default:
			s.notSimulated = fmt.Sprintf("Prometheus did not measure its %s time; %s", lacks, remedy)
		}
	}
	return nil
}

// stated returns nil for the zero that stands for a duration that nobody gave.
func stated(d time.Duration) *time.Duration {
	if d == 0 {
		return nil
	}
	return &d
}

// followSchedules works out which policy each autoscaler applies at each of its runs.
func (g *group) followSchedules() {
	for _, s := range g.sites {
		for _, pool := range s.pools {
			inForce := pool.Sizings.Follow()
			for step, every := 0, g.stepsIn(pool.syncInterval); step <= g.steps; step += every {
				var active *policy
				if i := inForce(g.timeAt(step)); i >= 0 {
					active = pool.policies[i]
				}
				if step > 0 && active == pool.changes[len(pool.changes)-1].policy {
					continue
				}
				pool.changes = append(pool.changes, policyChange{step, active})
				if active == nil && step == 0 {
					s.notSimulated = "no policy is active when the demand starts, so the Fleet's size is unknown"
				} else if active != nil && !active.Known() && !active.ByCapacity() {
					s.notSimulated = fmt.Sprintf("a %s policy decides its size", active.Type)
				}
			}
		}
	}
	if i := slices.IndexFunc(g.sites, func(s *site) bool { return s.notSimulated != "" }); i >= 0 {
		for _, s := range g.sites {
			s.notSimulated = cmp.Or(s.notSimulated,
				fmt.Sprintf("it shares failover demand with %s, which is not simulated", g.sites[i].region.Name))
		}
	}
}
