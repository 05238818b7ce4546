//go:build linux

package main

import "fmt"

// figure is one number of the report, and the bound that it has to keep. A bound of 0 is none.
type figure struct {
	name            string
	value           func() float64
	atLeast, atMost float64
}

func ratio(a, b *job) func() float64 { return func() float64 { return a.seconds() / b.seconds() } }

// These shell scripts change a fleetgen workload.
const (
	// The peers have no trial, so the workload turns it off. This turns it on again.
	withTrials = `sed -i '/"trial": false/d' regions/project.cue; `
	generated  = `fleetgen generate; `
	newImages  = `sed -i 's/:1\.\([0-9]*\)\.0"/:2.\1.0"/' regions/project.cue; `
)

func generate(name string, w workload) job {
	return job{name: name, workload: w, command: "exec fleetgen generate"}
}

// againstPeers compares generate and validate with the tools that do the same work. conform runs kubeconform.
func (b *bench) againstPeers(conform string) []figure {
	peer := func(tool string, regions int) job {
		return job{
			name: tool + " + kubeconform", workload: workload{tool, regions, 10, ""}, command: "sh run.sh; exec " + conform,
		}
	}
	firstRun := func(j job) *job {
		j.name, j.before = j.name+", no out/", "rm -rf out"
		return b.add(j)
	}
	small := b.add(generate("generate", workload{"fleetgen", 30, 10, ""}))
	large := b.add(generate("generate", workload{"fleetgen", 300, 10, ""}))
	defaults := b.add(generate("generate, with trials", workload{"fleetgen", 300, 10, withTrials}))
	jsonnet30, jsonnet300, helm := b.add(peer("jsonnet", 30)), b.add(peer("jsonnet", 300)), b.add(peer("helm", 30))
	figures := []figure{
		{name: "generate, times as fast as jsonnet + kubeconform, 30 regions", value: ratio(jsonnet30, small), atLeast: 4},
		{name: "the same, 300 regions", value: ratio(jsonnet300, large), atLeast: 6},
		{name: "the same, both with no out/", value: ratio(firstRun(*jsonnet300), firstRun(*large))},
		{name: "the same, with trials, which jsonnet does not write", value: ratio(jsonnet300, defaults)},
		{name: "generate, times as fast as helm + kubeconform, 30 regions", value: ratio(helm, small), atLeast: 8},
	}
	for _, output := range []*job{jsonnet300, helm} {
		theirs := b.add(job{name: "kubeconform", workload: output.workload, command: "exec " + conform})
		ours := b.add(job{name: "validate", workload: output.workload, command: "exec fleetgen validate out"})
		name := fmt.Sprintf("validate, times as fast as kubeconform on %s's output", output.tool)
		figures = append(figures, figure{name: name, value: ratio(theirs, ours), atLeast: 1})
	}
	for _, base := range []*job{large, defaults} {
		changed := base.workload
		changed.setup += generated + newImages
		plan := b.add(job{name: "plan, after " + base.name, workload: changed, command: "exec fleetgen plan"})
		validate := b.add(job{
			name: "validate, after " + base.name, workload: base.workload, command: "exec fleetgen validate",
		})
		figures = append(figures,
			figure{name: "plan with every image changed, times as slow as " + base.name, value: ratio(plan, base), atMost: 3},
			figure{name: "validate of out/, times as slow as " + base.name, value: ratio(validate, base), atMost: 3})
	}
	return figures
}
