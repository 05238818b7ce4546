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
	growth := flag.Bool("growth", true, "also measure how every command grows with the project, which takes longest")
	flag.Parse()
	if err := run(*crds, *rounds, *growth); err != nil {
		log.Fatal(err)
	}
}

func run(crds string, rounds int, growth bool) error {
	dir, err := os.MkdirTemp("", "fleetgen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	schemas := filepath.Join(dir, "schemas")
	const makeSchemas = `python3 tools/bench/schemas.py "$1" "$2"/agones-fleet.yaml "$2"/agones-fleetautoscaler.yaml`
	if _, err := shell(".", makeSchemas, schemas, crds); err != nil {
		return err
	}
	conform := "kubeconform -strict -schema-location '" + schemas + "/{{.ResourceKind}}.json' " +
		"-skip Deployment,Service,HorizontalPodAutoscaler out"

	b := &bench{dir: dir, folders: map[workload]string{}}
	figures := b.againstPeers(conform)
	if growth {
		figures = append(figures, b.growth()...)
	}
	if err := b.measure(rounds); err != nil {
		return err
	}
	fmt.Printf("%d cores, %s, median of %d interleaved runs\n\n", runtime.NumCPU(), runtime.Version(), rounds)
	return printReport(b.jobs, figures)
}

func printReport(jobs []*job, figures []figure) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) }
	row("command\tinput\tregions x fleets\twall s\tpeak MiB")
	for _, j := range jobs {
		row("%s\t%s\t%d x %d\t%.3f\t%.0f", j.name, j.tool, j.regions, j.fleets, j.seconds(), j.peakMiB)
	}
	row("\nfigure\tmeasured")
	for _, f := range figures {
		row("%s\t%.1f", f.name, f.value())
	}
	return table.Flush()
}
