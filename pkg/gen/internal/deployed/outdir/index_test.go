package outdir

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
)

// Every release must go on reading this text.
const formatOne = manifest.Header + `version 1
file overlays/eu/fleet-old.yaml 0123456789abcdef
workload eu main https://eu.example.com games Fleet lobby 2 fixed
workload eu main https://eu.example.com games Rollout matchmaker - autoscaled
`

func snapshotWithIndex(t *testing.T, text string) *Snapshot {
	t.Helper()
	s, err := FromFiles(map[string][]byte{"out/" + indexName: []byte(text)})
	must(t, err)
	return s
}

func TestFormatOneOpensWhole(t *testing.T) {
	inventories, complete := snapshotWithIndex(t, formatOne).Inventories()
	want := manifest.Workload{
		Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games",
		Kind: "Rollout", Name: "matchmaker", Replicas: manifest.NoReplicas, Autoscaled: true,
	}
	if got := manifest.WorkloadsOf(inventories); complete || got[0].Replicas != 2 || got[1] != want {
		t.Errorf("got %+v, complete: %v", got, complete)
	}
}

func TestFormatOneIsMigrated(t *testing.T) {
	root, fresh, files := t.TempDir(), t.TempDir(), generation("overlays/eu/fleet-new.yaml=1")
	put(t, filepath.Join(root, "out", indexName), formatOne)
	put(t, filepath.Join(root, "out/overlays/eu/fleet-old.yaml"), manifest.Header)
	must(t, compare(t, root, files).Apply())
	must(t, compare(t, fresh, files).Apply())
	if got, want := contents(t, root), contents(t, fresh); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

// Every release must go on reading this text too, in which numbered comments stand between the lines.
const formatTwo = manifest.Header + legend + `cluster main https://eu.example.com games games-eu
# The numbers keep entries apart, so that git can merge branches that change different ones.
# 1
file overlays/eu/trials.yaml

# 2
# 3
workload main Fleet old 2 autoscaled-ignored 0123
file overlays/eu/fleet-old.yaml 0123456789abcdef

# 4
resource main Secret keys

# 31
`

func TestFormatTwoWithNumberedCommentsOpensWholeAndIsRewritten(t *testing.T) {
	root, fresh, files := t.TempDir(), t.TempDir(), generation("overlays/eu/fleet-new.yaml=1")
	put(t, filepath.Join(root, "out", indexName), manifest.Header+"version "+indexVersion+"\n")
	put(t, filepath.Join(root, "out", regionIndex("eu")), formatTwo)
	put(t, filepath.Join(root, "out/overlays/eu/trials.yaml"), manifest.Header)
	// Git puts the marker first if two branches have each added the file.
	put(t, filepath.Join(root, "out/overlays/eu/fleet-old.yaml"), "<<<<<<< HEAD\n"+manifest.Header)
	s, err := Scan(root)
	must(t, err)
	want := []manifest.Inventory{{
		Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games", Application: "games-eu",
		Provided: []manifest.Resource{{Kind: "Secret", Name: "keys"}},
		Workloads: []manifest.Workload{{
			Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games",
			Kind: "Fleet", Name: "old", Replicas: 2, Autoscaled: true, CountIgnored: true, Schedules: "0123",
		}},
	}}
	if got, complete := s.Inventories(); !complete || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, complete: %v", got, complete)
	}
	must(t, compare(t, root, files).Apply())
	must(t, compare(t, fresh, files).Apply())
	if got, want := contents(t, root), contents(t, fresh); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestAnInventoryIsReadBackAsItWasWritten(t *testing.T) {
	want := []manifest.Inventory{{
		Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games",
		Application: "games-eu",
		Provided:    []manifest.Resource{{Kind: "Secret", Name: "odd name 100%"}},
		Workloads: []manifest.Workload{{
			Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games",
			Kind: "Fleet", Name: "lobby", Replicas: 3, Autoscaled: true, CountIgnored: true, Schedules: "0123",
		}},
	}}
	files := map[string][]byte{}
	for _, file := range indexFiles(nil, want) {
		files[file.Path] = file.Data
	}
	s, err := FromFiles(files)
	must(t, err)
	if got, complete := s.Inventories(); !complete || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, complete: %v", got, complete)
	}

	files["overlays/us/kustomization.yaml"] = nil
	s, err = FromFiles(files)
	must(t, err)
	if _, complete := s.Inventories(); complete {
		t.Error("the index counts as complete, although a region has none")
	}
}

func TestAConflictedIndexReadsAsBothSides(t *testing.T) {
	s := snapshotWithIndex(t, formatOne+
		"<<<<<<< HEAD\nfile a.yaml 11\n=======\nfile a.yaml 22\nfile b.yaml 33\n>>>>>>> topic\n")
	if x := s.index; !s.Conflicted() || len(x.files) != 3 || len(x.files["a.yaml"]) != 2 || len(x.clusters) != 1 {
		t.Errorf("got %+v", x)
	}
}

func TestANewerIndexIsRefused(t *testing.T) {
	_, err := FromFiles(map[string][]byte{"out/" + indexName: []byte("version 4\n")})
	if err == nil || !strings.Contains(err.Error(), "upgrade fleetgen") {
		t.Errorf("got %v", err)
	}
}
