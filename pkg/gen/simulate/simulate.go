// Package simulate replays demand against a project's autoscalers, says which requests would wait, and finds the
// cheapest values with which few enough do.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/parallel"
)

// Options say what to replay, and how the game behaves.
type Options struct {
	// DemandFile is the path of the CSV file. A relative path is looked for in the current folder, and then in Dir.
	DemandFile, Dir string
	// Zone is the zone of times that name none.
	Zone *time.Location
	// Prometheus lists servers, each as URL or REGION=URL. Without a DemandFile, the demand is what they recorded in
	// the time Since before Now.
	Prometheus []string
	Since      time.Duration
	Now        time.Time
	// Boot is how long a new server takes to become Ready, and Match is how long a match lasts. Either may be nil.
	// A fleet's own values come first.
	Boot, Match *time.Duration
	// ReuseServers says that a server becomes Ready again after its last match. Otherwise it shuts down.
	ReuseServers bool
	// Losses are regions that go down, each written as REGION@TIME.
	Losses []string
	// Tune asks for the cheapest values with which at most MaxWaiting percent of each fleet's requests wait.
	Tune       bool
	MaxWaiting float64
}

const (
	longestSpan   = 92 * 24 * time.Hour
	largestDemand = 1_000_000
	// mostFleetDays bounds the number of fleets, over all clusters, times the days of their demand.
	mostFleetDays = 10_000
	// mostSlotRequests bounds the requests for counters and lists, whose servers are followed one by one.
	mostSlotRequests = 1_000_000_000
)

var ruleDemand = diag.Rule{
	ID: "demand-file", Severity: diag.Error,
	Purpose: "A demand file is a table of time, region, fleet and demand, and each value has only one meaning.",
	Remedy:  "write rows such as: 2030-06-01T18:00:00Z,eu-west,ranked,120",
}

// Rules lists what only simulate reports.
func Rules() []diag.Rule { return []diag.Rule{ruleDemand} }

// Run replays the demand. The result is nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, options Options) (*Result, diag.Findings, error) {
	outside := func(d *time.Duration, least time.Duration) bool { return d != nil && (*d < least || *d > longestSpan) }
	if outside(options.Boot, 0) || outside(options.Match, time.Second) {
		return nil, nil, errors.New("--boot must be from 0s, and --match from 1s, up to 92 days")
	}
	all, findings, err := openStudio(p)
	if all == nil {
		return nil, findings, err
	}
	sim := simulation{Options: options}
	if options.DemandFile != "" {
		sim.demand, findings, err = readDemand(options, p.Limits.InputMiB)
	} else {
		sim.demand, err = readHistory(ctx, all, options)
	}
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	if sim.losses, err = parseLosses(options.Losses, sim.demand); err != nil {
		return nil, nil, err
	}
	for _, loss := range sim.losses {
		if _, refusal := lookup.Region(all.project, loss.Region); refusal != nil {
			return nil, refusal, nil
		}
	}
	// A change by `scale --for` has no start, but says nothing about the past, or about values that are to last.
	files := all.withoutScale(func(_, _, field string) bool { return field == "temporary" })
	if files != nil && (options.Tune || !sim.demand.end.After(options.Now)) {
		p = p.With(files...)
		if all, findings, err = openStudio(p); all == nil {
			return nil, findings, err
		}
	}
	result, findings, err := sim.replay(all)
	if result != nil && options.Tune {
		if err := sim.tune(ctx, p, all, result); err != nil {
			return nil, nil, err
		}
	}
	return result, findings, err
}

// simulation is all that a replay needs besides the project.
type simulation struct {
	Options
	demand *demand
	losses []Loss
}

// replay plays the demand against a project's own values.
func (sim *simulation) replay(all *studio) (*Result, diag.Findings, error) {
	if findings := all.take(sim.demand, sim.losses); findings != nil {
		return nil, findings, nil
	}
	for _, g := range all.groups {
		if err := g.setTimes(sim.Options); err != nil {
			return nil, nil, err
		}
	}
	if findings := checkWork(sim.demand.file, all.groups); findings != nil {
		return nil, findings, nil
	}
	parallel.Each(len(all.groups), func(i int) {
		g := all.groups[i]
		if g.followSchedules(); g.sites[0].notSimulated == "" {
			g.measure()
		}
	})
	result := &Result{
		Start: sim.demand.start, End: sim.demand.end, Losses: sim.losses, MaxWaiting: sim.MaxWaiting,
		Sampled: sim.DemandFile == "", Unrecorded: sim.demand.unrecorded,
	}
	if sim.demand.usesDefaultZone {
		result.AssumedZone = sim.Zone.String()
	}
	var costs []*Cost
	for _, s := range all.sites {
		if s.group != nil {
			f := Fleet{Region: s.region.Name, Name: s.fleet, NotSimulated: s.notSimulated, Outcome: s.outcome}
			result.Fleets = append(result.Fleets, f)
		}
		if s.outcome != nil && len(s.pools) > 0 {
			costs = append(costs, s.outcome.Cost)
		}
	}
	result.Cost = sumOf(costs)
	slices.SortFunc(result.Fleets, byRegionAndName)
	return result, nil, nil
}

// parseLosses reads the values of --lose. A time is written as in the demand file, or as a duration from its start.
func parseLosses(texts []string, d *demand) ([]Loss, error) {
	var losses []Loss
	for _, text := range texts {
		region, when, found := strings.Cut(text, "@")
		if !found {
			return nil, fmt.Errorf("--lose %s: write REGION@TIME, such as eu-west@%s", text, d.start.Format(time.RFC3339))
		}
		at, _, err := d.times.parse(when)
		if after, notDuration := time.ParseDuration(when); notDuration == nil {
			at, err = d.start.Add(after), nil
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("--lose %s: %w; %s", text, err, remedyOf(err))
		case at.After(d.end):
			return nil, fmt.Errorf("--lose %s: the demand ends before that, at %s", text, d.end.Format(time.RFC3339))
		case slices.ContainsFunc(losses, func(l Loss) bool { return l.Region == region }):
			return nil, fmt.Errorf("--lose names %s twice", region)
		}
		losses = append(losses, Loss{region, at.UTC()})
	}
	return losses, nil
}

func pastLimit(file, what string) diag.Finding {
	return diag.LimitRule.At(diag.Pos{File: file}, "", what).WithRemedy("simulate fewer days or fewer fleets at a time")
}

// checkWork refuses a replay that would take minutes, before any of it runs.
func checkWork(file string, groups []*group) diag.Findings {
	var fleetDays, slotRequests float64
	for _, g := range groups {
		for _, s := range g.sites {
			fleetDays += float64(max(len(s.pools), 1)*g.steps*g.step) / (24 * 60 * 60)
			for i := 1; s.key != "" && i < len(s.points); i++ {
				a, b := s.points[i-1], s.points[i]
				slotRequests += max(a.value, b.value) * (1 + float64(b.at-a.at)/float64(s.matchSteps*g.step))
			}
		}
	}
	switch {
	case fleetDays > mostFleetDays:
		return diag.Findings{pastLimit(file, fmt.Sprintf("the fleets times their days of demand come to %.0f, "+
			"which is over %d", fleetDays, mostFleetDays))}
	case slotRequests > mostSlotRequests:
		return diag.Findings{pastLimit(file, "counters and lists would get over a billion requests")}
	}
	return nil
}
