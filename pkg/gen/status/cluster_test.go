package status_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/status"
)

func TestSinceLeavesOutWhatNoCommitChanged(t *testing.T) {
	input := func(ranked, queue int) string {
		return fmt.Sprintf(`package regions
			project: {name: "arena", git: url: "https://git.example.com/arena.git", trial: false}
			regions: eu: clusters: main: server: "https://eu.example.com"
			fleets: ranked: {image: "r.example.com/server:%d", ports: game: containerPort: 7777, replicas: 2}
			fleets: casual: {image: "r.example.com/casual:1", ports: game: containerPort: 7777, replicas: 2}
			services: queue: image: "r.example.com/queue:%d"`, ranked, queue)
	}
	p := gentest.Generated(t, map[string]string{"project.cue": input(1, 1)})
	projecttest.Git(t, p.Root, "init")
	for _, builds := range [][2]int{{2, 1}, {2, 2}} {
		projecttest.Commit(t, p.Root)
		gentest.Write(t, p, "regions/project.cue", input(builds[0], builds[1]))
		gentest.Generate(t, p)
	}
	options := status.Options{Kubeconfig: filepath.Join(t.TempDir(), "no-clusters"), Timeout: time.Minute}
	if err := os.WriteFile(options.Kubeconfig, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for want, since := range map[string][]string{
		"casual ranked queue ": nil, "queue ": {"HEAD"}, "ranked queue ": {"HEAD", "HEAD^"},
	} {
		options.Since = since
		report, _, err := status.Run(t.Context(), p, options)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, w := range report.Workloads() {
			got += w.Name + " "
		}
		if got != want {
			t.Errorf("since %v: got %q, want %q", since, got, want)
		}
	}
}
