//go:build linux

package main

import "fmt"

// figure is one number of the report.
type figure struct {
	name  string
	value func() float64
}

func ratio(a, b *job) func() float64 { return func() float64 { return a.seconds() / b.seconds() } }

// These shell scripts change a fleetgen workload.
const (
	// withoutTrials leaves only the objects that the peers write too.
	withoutTrials = `printf 'package regions\nallFleets: trial: false\n' > regions/release.cue; `
	// threeRevisions commits the project, and then puts each of its three waves on another revision.
	threeRevisions = `git init -q; git config user.name bench; git config user.email bench@example.com
git config gc.auto 0
fleetgen generate; git add -A; git commit -qm first
fleetgen promote registry.example.com/game/server-00:1.0.1 --wave 0
fleetgen promote registry.example.com/game/server-00:1.0.1 --wave 1; git add -A; git commit -qm second
fleetgen promote registry.example.com/game/server-00:1.0.2 --wave 0; git add -A; git commit -qm third
`
	// newBuild moves every region to a new revision, and leaves out/ as it was.
	newBuild = `fleetgen promote registry.example.com/game/server-00:2.0.0 --all
git checkout -q out; git clean -fdq out; `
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
	small := b.add(generate("generate", workload{"fleetgen", 30, 10, threeRevisions}))
	large := b.add(generate("generate", workload{"fleetgen", 300, 10, threeRevisions}))
	noTrials := b.add(generate("generate, trials off", workload{"fleetgen", 300, 10, withoutTrials}))
	jsonnet30, jsonnet300, helm := b.add(peer("jsonnet", 30)), b.add(peer("jsonnet", 300)), b.add(peer("helm", 30))
	figures := []figure{
		{"generate, times as fast as jsonnet + kubeconform, 300 regions", ratio(jsonnet300, large)},
		{"the same, both with no out/", ratio(firstRun(*jsonnet300), firstRun(*large))},
		{"the same, with trials off and no revisions", ratio(jsonnet300, noTrials)},
		{"generate, times as fast as jsonnet + kubeconform, 30 regions", ratio(jsonnet30, small)},
		{"generate, times as fast as helm + kubeconform, 30 regions", ratio(helm, small)},
	}
	for _, output := range []*job{jsonnet300, helm} {
		theirs := b.add(job{name: "kubeconform", workload: output.workload, command: "exec " + conform})
		ours := b.add(job{name: "validate", workload: output.workload, command: "exec fleetgen validate out"})
		name := fmt.Sprintf("validate, times as fast as kubeconform on %s's output", output.tool)
		figures = append(figures, figure{name, ratio(theirs, ours)})
	}
	return figures
}
