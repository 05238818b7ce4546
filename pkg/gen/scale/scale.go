// Package scale changes the size of a fleet, for good or for a while, by writing one file for each region.
package scale

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

var ruleCannotScale = diag.Rule{
	ID: "cannot-scale", Severity: diag.Error,
	Purpose: "scale changes a fleet only if the size that was asked for will apply.",
	Remedy:  "edit the fleet's size in regions/, and run `fleetgen generate`",
}

// Rules lists what only scale reports.
func Rules() []diag.Rule { return []diag.Rule{ruleCannotScale} }

// Options says what to change.
type Options struct {
	Fleet string
	// Regions or Wave say where. With neither, it is every region that runs the fleet.
	Regions []string
	Wave    *int
	// Buffer, Min and Max are in the unit of the autoscaler: servers, or the capacity of a counter or list.
	Buffer   *intstr.IntOrString
	Min, Max *int32
	// Replicas is for a fleet that has no autoscaler.
	Replicas *int32
	// For is how long the change lasts. Zero is for good.
	For time.Duration
	// Reset takes back all that scale has set for the fleet.
	Reset bool
	Now   time.Time
}

// Validate reports options that make no sense for any project.
func (o Options) Validate() error {
	autoscaled := o.Buffer != nil || o.Min != nil || o.Max != nil
	switch buffer := agones.AmountOf(*cmp.Or(o.Buffer, new(intstr.FromInt32(1)))); {
	case o.Reset && (autoscaled || o.Replicas != nil || o.For != 0):
		return errors.New("--reset takes no size and no --for")
	case !o.Reset && autoscaled == (o.Replicas != nil):
		return errors.New("give --buffer, --min or --max for an autoscaled fleet, or else --replicas")
	case buffer.Number < 1 || buffer.Percent && buffer.Number > 99:
		return errors.New("--buffer takes a whole number from 1, or a share from 1% to 99%")
	case o.Max != nil && *o.Max < 1 || o.Replicas != nil && *o.Replicas < 1:
		return errors.New("--max and --replicas take 1 or more; to empty a fleet, use `fleetgen region drain`")
	case o.Min != nil && *o.Min < 0:
		return errors.New("--min takes 0 or more")
	case o.For < 0 || o.For > 365*24*time.Hour:
		return errors.New("--for takes a time of up to a year, such as 12h")
	case o.For > 0 && o.Replicas != nil:
		return errors.New("only an autoscaler can end a change by itself, so --for does not go with --replicas")
	}
	return nil
}

// Result is what scale did. If Findings has errors, it did nothing.
type Result struct {
	*gen.Result
	Sizes []Size `json:"sizes"`
	// Edited lists the files of regions/ that changed, and Deleted those that are gone.
	Edited  []string `json:"edited"`
	Deleted []string `json:"deleted,omitempty"`
}

// Size is the size that applies on one cluster once the change has synced.
type Size struct {
	Region  string `json:"region"`
	Cluster string `json:"cluster"`
	// Was and Now describe the policy in force, before and after the change.
	Was string `json:"was"`
	Now string `json:"now"`
	// Until is when a temporary change ends, and Then is the policy from that time.
	Until time.Time `json:"until,omitzero"`
	Then  string    `json:"then,omitempty"`
	// Lowered describes each policy that is not running, and that the change makes smaller.
	Lowered []string `json:"lowered,omitempty"`
}

// Run writes the change and regenerates.
func Run(ctx context.Context, p *gen.Project, o Options) (*Result, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	var done Result
	generated, err := p.Edit(ctx, gen.GenerateOptions{}, func() ([]manifest.File, diag.Findings, error) {
		before, findings, err := p.LoadValid()
		if before == nil {
			return nil, findings, err
		}
		sites, refusal := o.find(before)
		if refusal != nil {
			return nil, refusal, nil
		}
		files, refusal, err := o.files(before, sites)
		if refusal != nil || err != nil {
			return nil, refusal, err
		}
		after, findings, err := p.With(files...).LoadValid()
		if after == nil {
			return nil, findings, err
		}
		done.Edited, done.Deleted = gen.Draft{Edits: files}.Paths()
		done.Sizes, refusal = o.sizes(sites, after)
		return files, refusal, nil
	})
	if err != nil || generated.Findings.HasErrors() {
		return &Result{Result: generated}, err
	}
	done.Result = generated
	return &done, nil
}

// site is the fleet on one cluster, and the policy that is in force there.
type site struct {
	region, cluster string
	fleet           *model.Fleet
	running         agones.Sizing
}

func (o Options) sitesIn(regions []*model.Region) (sites []site, known []string) {
	for _, region := range regions {
		for _, c := range region.Clusters {
			for _, f := range c.Fleets {
				known = append(known, f.Key)
				if f.Key == o.Fleet {
					running, _ := f.Sizings().At(o.Now)
					sites = append(sites, site{region.Name, c.Name, f, running})
				}
			}
		}
	}
	return sites, known
}

// find lists the clusters on which the fleet is to change. It passes over those where the fleet is draining.
func (o Options) find(m *model.Project) ([]site, diag.Findings) {
	regions, refusal := lookup.Where{Regions: o.Regions, Wave: o.Wave}.Find(m)
	if refusal != nil {
		return nil, refusal
	}
	all, known := o.sitesIn(regions)
	if all == nil {
		if elsewhere, _ := o.sitesIn(m.Regions); elsewhere != nil {
			return nil, lookup.Refuse("name a region that runs it, such as "+elsewhere[0].region,
				"none of these regions runs %s", o.Fleet)
		}
		return nil, lookup.Unknown("fleet", o.Fleet, known)
	}
	if o.Reset {
		return all, nil
	}
	active := slices.DeleteFunc(slices.Clone(all), func(s site) bool { return s.fleet.State == model.Draining })
	for _, name := range o.Regions {
		if !slices.ContainsFunc(active, func(s site) bool { return s.region == name }) {
			return nil, lookup.Refuse("leave that region out or, if it is draining, run `fleetgen region resume`",
				"%s is not active in %s", o.Fleet, name)
		}
	}
	if len(active) == 0 {
		return nil, all[0].refuse("is draining", "run `fleetgen region resume` first")
	}
	for _, s := range active {
		switch a := s.fleet.Autoscaler; {
		case a == nil && o.Replicas == nil:
			return nil, s.refuse("has no autoscaler", "give --replicas")
		case a == nil:
		case o.Replicas != nil:
			return nil, s.refuse("has an autoscaler, which would undo --replicas", "give --min, --max or --buffer")
		case !s.running.Known() || a.Type == "Chain" || a.Type == "Schedule" ||
			o.For > 0 && a.Buffer == nil && a.ByCapacity() == nil:
			return nil, s.refuse("is sized by a webhook, a Wasm module or a chain that is written by hand", "")
		case s.running.Key != active[0].running.Key:
			return nil, s.refuse("counts another unit than in "+active[0].region+"/"+active[0].cluster,
				"scale one region at a time, or edit the sizes in regions/")
		}
	}
	return active, nil
}

func (s site) refuse(why, remedy string) diag.Findings {
	message := fmt.Sprintf("%s in %s/%s %s", s.fleet.Key, s.region, s.cluster, why)
	return diag.Findings{ruleCannotScale.At(diag.Pos{}, "", message).WithRemedy(remedy)}
}

// sizes says what applies on each site after the change. It refuses a change that comes out other than was asked.
func (o Options) sizes(before []site, after *model.Project) (sizes []Size, _ diag.Findings) {
	for _, was := range before {
		sites, _ := o.sitesIn([]*model.Region{after.Region(was.region)})
		s := sites[slices.IndexFunc(sites, func(s site) bool { return s.cluster == was.cluster })]
		switch now := s.running; {
		case o.Reset || o.Replicas != nil:
		case o.Max == nil && now.Max > was.running.Max:
			return nil, s.refuse(fmt.Sprintf("has a maximum of %d", was.running.Max),
				fmt.Sprintf("add --max, with %d or more", now.Max))
		case o.Buffer != nil && now.Buffer != agones.AmountOf(*o.Buffer),
			o.Min != nil && now.Min != int64(*o.Min), o.Max != nil && now.Max != int64(*o.Max):
			return nil, s.refuse("would get "+describe(now),
				"Agones needs buffer <= min <= max, and a min of 1 or more beside a percentage; give numbers that fit")
		}
		size := Size{Region: s.region, Cluster: s.cluster, Was: describe(was.running), Now: describe(s.running)}
		all := s.fleet.Sizings()
		if i := slices.IndexFunc(all, func(s agones.Sizing) bool { return s.ID == model.AfterScaleID }); i >= 0 {
			if until := all[i].Schedule.Between.Start.Time; until.After(o.Now) {
				then, _ := all.At(until)
				size.Until, size.Then = until.UTC(), describe(then)
			}
		}
		size.Lowered = lowered(was, all)
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// lowered describes the policies that are not running and have shrunk. That happens to a schedule that shares the
// ceiling, and to a policy that an earlier scale had raised, since a record holds one value for each number.
func lowered(was site, after agones.Sizings) (policies []string) {
	for _, old := range was.fleet.Sizings() {
		name := model.ScheduleName(old.ID)
		i := slices.IndexFunc(after, func(s agones.Sizing) bool {
			return s.ID == old.ID && (s.Floor() < old.Floor() || s.Ceiling() < old.Ceiling())
		})
		switch {
		case i < 0 || name == model.ScheduleName(was.running.ID):
		case name == model.FallbackID:
			policies = append(policies, describe(after[i])+" outside the schedules")
		default:
			policies = append(policies, describe(after[i]))
		}
	}
	return distinct(policies)
}

func describe(s agones.Sizing) string {
	text := fmt.Sprintf("buffer %s, min %d, max %d", s.Buffer, s.Min, s.Max)
	switch {
	case s.Type == agones.FixedSize:
		return fmt.Sprint("replicas ", s.Max)
	case !s.Known():
		return "its autoscaler decides"
	case s.ByCapacity():
		text += fmt.Sprintf(" of %s (%d to %d servers)", s.Key, s.Floor(), s.Ceiling())
	}
	if name := model.ScheduleName(s.ID); name != model.FallbackID {
		text += " under the schedule " + name
	}
	return text
}
