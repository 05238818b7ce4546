package gen_test

import (
	"os"
	"testing"

	"fleetgen/pkg/gen"
)

// BenchmarkGenerate is for profiling. Give it a project in FLEETGEN_BENCH_PROJECT,
// such as one from tools/bench/workload.py; `make bench` gives the figures.
func BenchmarkGenerate(b *testing.B) {
	dir := os.Getenv("FLEETGEN_BENCH_PROJECT")
	if dir == "" {
		b.Skip("FLEETGEN_BENCH_PROJECT is not set")
	}
	p, err := gen.Open(dir)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if result, err := p.Generate(b.Context(), gen.GenerateOptions{}); err != nil || result.Findings.HasErrors() {
			b.Fatal(result, err)
		}
	}
}
