//go:build linux

// Command bench measures fleetgen beside its peers in one run, and prints ratios.
//
// It needs fleetgen, jsonnet, helm, kubeconform and python3 with PyYAML on PATH,
// and the Agones CRDs in the folder that -crds names.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"text/tabwriter"
)

func main() {
	crds := flag.String("crds", "", "folder of the Agones CRDs, from which kubeconform's schemas are made")
	rounds := flag.Int("rounds", 9, "how often each command runs; the median counts")
	flag.Parse()
	met, err := run(*crds, *rounds)
	if err != nil {
		log.Fatal(err)
	}
	if !met {
		log.Fatal("a target was missed")
	}
}

func run(crds string, rounds int) (met bool, err error) {
	dir, err := os.MkdirTemp("", "fleetgen-bench")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	schemas := filepath.Join(dir, "schemas")
	if _, err := shell(".", `python3 tools/bench/schemas.py "$1" "$2"/agones-fleet.yaml "$2"/agones-fleetautoscaler.yaml`, schemas, crds); err != nil {
		return false, err
	}
	conform := "kubeconform -strict -schema-location '" + schemas + "/{{.ResourceKind}}.json' -skip Deployment,Service,HorizontalPodAutoscaler out"

	b := &bench{dir: dir}
	generate := func(regions, fleets int) *job {
		return b.add("generate", "fleetgen", regions, fleets, "exec fleetgen generate")
	}
	peer := func(tool string, regions int) *job {
		return b.add(tool+" + kubeconform", tool, regions, 10, "sh run.sh && exec "+conform)
	}
	fresh := func(j *job) *job {
		again := b.add(j.name+", empty out/", j.tool, j.regions, j.fleets, j.command)
		again.fresh = true
		return again
	}
	small, large, huge := generate(30, 10), generate(300, 10), generate(1000, 10)
	// Past 31 fleets the workload asks for more CPU than its limit, which fleetgen refuses as Agones would.
	narrow, wide := generate(300, 3), generate(300, 30)
	jsonnet30, jsonnet300, helm30 := peer("jsonnet", 30), peer("jsonnet", 300), peer("helm", 30)
	firstRun, jsonnetFirstRun := fresh(large), fresh(jsonnet300)
	conformOnly := b.add("kubeconform", "jsonnet", 300, 10, "exec "+conform)
	validateOnly := b.add("validate", "jsonnet", 300, 10, "exec fleetgen validate out")
	conformYAML := b.add("kubeconform, YAML", "helm", 30, 10, "exec "+conform)
	validateYAML := b.add("validate, YAML", "helm", 30, 10, "exec fleetgen validate out")
	if err := b.measure(rounds); err != nil {
		return false, err
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) }
	row("%d cores, %s, median of %d interleaved runs\n\ncommand\tregions x fleets\twall s\tpeak MiB", runtime.NumCPU(), runtime.Version(), rounds)
	for _, j := range b.jobs {
		row("%s\t%d x %d\t%.3f\t%.0f", j.name, j.regions, j.fleets, j.seconds(), j.peakMiB)
	}
	row("\nfigure\tmeasured\ttarget\t")
	met = true
	target := func(name string, value float64, relation string, bound float64) {
		verdict := "met"
		if relation == "at least" && value < bound || relation == "at most" && value > bound {
			verdict, met = "MISSED", false
		}
		row("%s\t%.1f\t%s %g\t%s", name, value, relation, bound, verdict)
	}
	target("times as fast as jsonnet + kubeconform, 30 regions", jsonnet30.seconds()/small.seconds(), "at least", 2.5)
	target("times as fast as jsonnet + kubeconform, 300 regions", jsonnet300.seconds()/large.seconds(), "at least", 2.5)
	target("times as fast as helm + kubeconform, 30 regions", helm30.seconds()/small.seconds(), "at least", 8)
	target("times slower for 10x the regions", large.seconds()/small.seconds(), "at most", 12)
	target("times slower for 10x the fleets", wide.seconds()/narrow.seconds(), "at most", 12)
	target("MiB at 1000 regions", huge.peakMiB, "at most", 500)
	target("validate, times as fast as kubeconform, JSON", conformOnly.seconds()/validateOnly.seconds(), "at least", 1)
	target("validate, times as fast as kubeconform, YAML", conformYAML.seconds()/validateYAML.seconds(), "at least", 1)
	row("times as fast as jsonnet + kubeconform, 300 regions, empty out/\t%.1f\t-\t", jsonnetFirstRun.seconds()/firstRun.seconds())
	return met, table.Flush()
}
