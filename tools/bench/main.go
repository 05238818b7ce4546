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
	rounds := flag.Int("rounds", 5, "how often each command runs; the median counts")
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
	const makeSchemas = `python3 tools/bench/schemas.py "$1" "$2"/agones-fleet.yaml "$2"/agones-fleetautoscaler.yaml`
	if _, err := shell(".", makeSchemas, schemas, crds); err != nil {
		return false, err
	}
	conform := "kubeconform -strict -schema-location '" + schemas + "/{{.ResourceKind}}.json' " +
		"-skip Deployment,Service,HorizontalPodAutoscaler out"

	b := &bench{dir: dir, folders: map[workload]string{}}
	figures := append(b.againstPeers(conform), b.growth()...)
	if err := b.measure(rounds); err != nil {
		return false, err
	}
	fmt.Printf("%d cores, %s, median of %d interleaved runs\n\n", runtime.NumCPU(), runtime.Version(), rounds)
	return printReport(b.jobs, figures)
}

func printReport(jobs []*job, figures []figure) (met bool, err error) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) }
	row("command\tinput\tregions x fleets\twall s\tpeak MiB")
	for _, j := range jobs {
		row("%s\t%s\t%d x %d\t%.3f\t%.0f", j.name, j.tool, j.regions, j.fleets, j.seconds(), j.peakMiB)
	}
	row("\nfigure\tmeasured\ttarget\t")
	met = true
	for _, f := range figures {
		value, target, verdict := f.value(), "-", ""
		if f.atLeast > 0 {
			target = fmt.Sprint("at least ", f.atLeast)
		} else if f.atMost > 0 {
			target = fmt.Sprint("at most ", f.atMost)
		}
		if value < f.atLeast || f.atMost > 0 && value > f.atMost {
			verdict, met = "MISSED", false
		}
		row("%s\t%.1f\t%s\t%s", f.name, value, target, verdict)
	}
	return met, table.Flush()
}
