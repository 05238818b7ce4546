//go:build linux

package main

import "fmt"

// committed adds a drain to the three revisions, so that every command has work to do.
const committed = threeRevisions + `fleetgen region drain --all --fleet fleet-01; git add -A; git commit -qm drain
`

// commands are those that read a whole project. Each starts from the last commit.
func commands() []job {
	const reset = "git reset -q --hard; git clean -fdq; "
	jobs := []job{
		{name: "generate", before: newBuild},
		{name: "check --against HEAD~1"},
		{name: "plan", before: newBuild},
		{name: "validate"},
		{name: "capacity"},
		{name: "explain r0001 fleet-00"},
		{name: "region list"},
		{name: "history"},
		{name: "scale fleet-00 --all --buffer 3"},
		{name: "promote registry.example.com/game/server-00:3.0.0 --wave 0"},
		{name: "promote fleet-00 --tag 3.0.0 --wave 0"},
		{name: "promote fleet-00 registry.example.com/game/server-00:latest --wave 0", exitCode: 1},
		{name: "rollback --region r0001"},
		{name: "region drain --all --fleet fleet-00"},
		{name: "region remove --all --fleet fleet-01"},
	}
	for i := range jobs {
		jobs[i].before, jobs[i].command = reset+jobs[i].before, "exec fleetgen "+jobs[i].name
	}
	return jobs
}

func configMaps(count int) string {
	return fmt.Sprintf(`{ echo 'package regions'; for i in $(seq %d); do
echo "objects: map$i: {apiVersion: \"v1\", kind: \"ConfigMap\", data: a: \"$i\"}"; done; } > regions/objects.cue; `,
		count)
}

// growth measures how each command grows with the project. It reports the command that does worst in each respect.
func (b *bench) growth() []figure {
	pairs := []struct {
		what         string
		small, large workload
	}{
		{"regions", workload{"fleetgen", 30, 10, committed}, workload{"fleetgen", 300, 10, committed}},
		// Past 31 fleets the workload asks for more CPU than its limit, which fleetgen refuses as Agones would.
		{"fleets", workload{"fleetgen", 30, 3, committed}, workload{"fleetgen", 30, 30, committed}},
		{
			"objects", workload{"fleetgen", 3, 3, configMaps(200) + committed},
			workload{"fleetgen", 3, 3, configMaps(2000) + committed},
		},
	}
	on := func(j job, w workload, once bool) *job {
		j.workload, j.once = w, once
		return b.add(j)
	}
	var figures []figure
	for _, pair := range pairs {
		var ratios []func() float64
		for _, command := range commands() {
			ratios = append(ratios, ratio(on(command, pair.large, false), on(command, pair.small, false)))
		}
		name := "the worst command, times as slow for 10 times the " + pair.what
		figures = append(figures, figure{name, highest(ratios)})
	}
	var peaks []func() float64
	for _, command := range commands() {
		j := on(command, workload{"fleetgen", 1000, 10, committed}, true)
		peaks = append(peaks, func() float64 { return j.peakMiB })
	}
	return append(figures, figure{"the worst command, MiB at 1000 regions", highest(peaks)})
}

func highest(values []func() float64) func() float64 {
	return func() (most float64) {
		for _, value := range values {
			most = max(most, value())
		}
		return most
	}
}
