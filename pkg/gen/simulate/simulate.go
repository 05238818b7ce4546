// Package simulate replays a demand file against a project's autoscalers, and says which requests would wait.
package simulate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
)

// Options say what to replay, and how the game behaves.
type Options struct {
	// DemandFile is the path of the CSV file. A relative path is looked for in the current folder, and then in Dir.
	DemandFile, Dir string
	// Zone is the zone of times that name none.
	Zone *time.Location
	// Boot is how long a new server takes to become Ready, and Match is how long a match lasts.
	Boot, Match time.Duration
	// ReuseServers says that a server becomes Ready again after its last match. Otherwise it shuts down.
	ReuseServers bool
	// Losses are regions that go down, each written as REGION@TIME.
	Losses []string
}

var ruleDemand = diag.Rule{
	ID: "demand-file", Severity: diag.Error,
	Purpose: "A demand file is a table of time, region, fleet and demand, and each value has only one meaning.",
	Remedy:  "write rows such as: 2030-06-01T18:00:00Z,eu-west,ranked,120",
}

// Rules lists what only simulate reports.
func Rules() []diag.Rule { return []diag.Rule{ruleDemand} }

// Run replays the demand. The result is nil if the findings have errors.
func Run(p *gen.Project, options Options) (*Result, diag.Findings, error) {
	if options.Boot < 0 || options.Match < time.Second || max(options.Boot, options.Match) > longestSpan {
		return nil, nil, errors.New("--boot must be from 0s, and --match from 1s, up to 92 days")
	}
	demand, findings, err := readDemand(options, p.Limits.InputMiB)
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	out, err := p.BuildObjects(manifest.SizesFleet)
	if err != nil {
		return nil, nil, err
	}
	if out.Findings.HasErrors() {
		return nil, out.Findings, nil
	}
	losses, err := parseLosses(options.Losses, demand)
	if err != nil {
		return nil, nil, err
	}
	for _, loss := range losses {
		if _, refusal := lookup.Region(out.Model, loss.Region); refusal != nil {
			return nil, refusal, nil
		}
	}
	groups, findings := makeGroups(out, demand, losses, options)
	if !findings.HasErrors() {
		findings = checkWork(options.DemandFile, groups)
	}
	if findings.HasErrors() {
		return nil, findings, nil
	}
	fleets := make([][]Fleet, len(groups))
	parallel.Each(len(groups), func(i int) { fleets[i] = groups[i].simulate() })

	result := &Result{
		Start: demand.start, End: demand.end, Losses: losses, Fleets: slices.Concat(fleets...),
		Boot: options.Boot, Match: options.Match,
	}
	if demand.usesDefaultZone {
		result.AssumedZone = options.Zone.String()
	}
	slices.SortFunc(result.Fleets, byRegionAndName)
	return result, nil, nil
}

// simulate replays the group's demand, and looks for a cure wherever requests waited.
func (g *group) simulate() []Fleet {
	fleets := make([]Fleet, len(g.sites))
	for i, s := range g.sites {
		fleets[i] = Fleet{Region: s.region, Name: s.fleet}
	}
	g.followSchedules()
	if i := slices.IndexFunc(g.sites, func(s *site) bool { return s.notSimulated != "" }); i >= 0 {
		for j, s := range g.sites {
			fleets[j].NotSimulated = s.notSimulated
			if s.notSimulated == "" {
				fleets[j].NotSimulated = fmt.Sprintf("it shares failover demand with %s, which is not simulated",
					g.sites[i].region)
			}
		}
		return fleets
	}
	for i, outcome := range g.measure() {
		if outcome.Waited > 0 {
			outcome.Cures, outcome.NoCure = g.cure(g.sites[i])
		}
		fleets[i].Outcome = outcome
	}
	return fleets
}
