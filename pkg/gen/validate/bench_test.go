package validate

import (
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/check/rulebooks"
)

// BenchmarkCheckRendered is what validation adds to generate, for one cluster.
func BenchmarkCheckRendered(b *testing.B) {
	root, _ := filepath.Abs("../../../testdata/example")
	out, err := (&gen.Project{Root: root, Limits: gen.DefaultLimits()}).Build()
	if err != nil {
		b.Fatal(err)
	}
	set := check.Set{Objects: out.Targets[0].Objects, Generated: true, Application: &argocd.Application{}}
	set.Application.Spec.Destination.Namespace = out.Targets[0].Namespace
	set.Project = out.Argo[0].Typed.(*argocd.AppProject)
	validator := rulebooks.New(check.Options{})
	for b.Loop() {
		if findings := validator.Check(set); len(findings) > 0 {
			b.Fatal(findings)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(set.Objects)), "ns/object")
}

func BenchmarkValidateFiles(b *testing.B) {
	for b.Loop() {
		if _, err := Run(Options{Paths: []string{"../../../testdata/admission/cases"}}); err != nil {
			b.Fatal(err)
		}
	}
}
