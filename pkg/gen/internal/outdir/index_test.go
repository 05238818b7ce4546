package outdir

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
)

// Every release must go on reading this text.
const formatOne = manifest.Header + `version 1
file base/kustomization.yaml 0123456789abcdef
workload eu main https://eu.example.com games Fleet lobby 2 fixed
workload eu main https://eu.example.com games Rollout matchmaker - autoscaled
`

func TestFormatOneOpensWhole(t *testing.T) {
	in, err := parseIndex([]byte(formatOne))
	must(t, err)
	want := manifest.Workload{
		Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games",
		Kind: "Rollout", Name: "matchmaker", Replicas: manifest.NoReplicas, Autoscaled: true,
	}
	if in.workloads[0].Replicas != 2 || in.workloads[1] != want || string(in.encode()) != formatOne {
		t.Errorf("got %+v", in)
	}
}

func TestAConflictedIndexReadsAsBothSides(t *testing.T) {
	in, err := parseIndex([]byte(formatOne + "<<<<<<< HEAD\nfile a.yaml 11\n=======\nfile a.yaml 22\nfile b.yaml 33\n>>>>>>> topic\n"))
	must(t, err)
	if len(in.files) != 3 || len(in.files["a.yaml"]) != 2 || len(in.workloads) != 2 {
		t.Errorf("got %+v", in)
	}
}

func TestANewerIndexIsRefused(t *testing.T) {
	if _, err := parseIndex([]byte("version 2\n")); err == nil || !strings.Contains(err.Error(), "upgrade fleetgen") {
		t.Errorf("got %v", err)
	}
}
