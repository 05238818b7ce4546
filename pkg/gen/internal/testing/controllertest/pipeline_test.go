//go:build controllers && linux

package controllertest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

// twoWaves has the region us follow eu, and lets status see Argo CD.
const twoWaves = `
project: argocd: context: "main"
regions: eu: wave: 0
regions: us: {wave: 1, clusters: main: server: "` + SecondServer + `"}`

func TestPipelineReleasesWaveByWave(t *testing.T) {
	s := suite.New(t, twoWaves)
	s.Install()
	eu, us := s.Fleet("game"), s.Region("us").Fleet("game")
	eu.StartMatch()

	output, err := s.runPipeline("2", func() {
		if BuildOf(us.Get().Spec.Template.Spec) == "2" && BuildOf(eu.Get().Spec.Template.Spec) != "2" {
			t.Error("the second wave got the build before the first")
		}
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, fleet := range []Fleet{eu, us} {
		if build := BuildOf(fleet.Get().Spec.Template.Spec); build != "2" || fleet.Ready() == 0 {
			t.Errorf("the pipeline passed with %d Ready and build %s in %s", fleet.Ready(), build, fleet.Region.Namespace)
		}
	}
	if !regexp.MustCompile(`server:1 \(old\) +0 +1 +eu`).MatchString(output) {
		t.Errorf("status does not show the match on the old build:\n%s", output)
	}
}

func TestBadBuildStopsThePipelineAndRollbackRestores(t *testing.T) {
	s := suite.New(t, twoWaves)
	s.Install()
	eu := s.Fleet("game")
	eu.StartMatch()

	output, err := s.runPipeline("2-crashes", func() {})
	if err == nil || !strings.Contains(output, "failed: Fleet game in eu/main: the trial of") ||
		!regexp.MustCompile(`\| .*(exitCode=\[1\]|Unhealthy)`).MatchString(output) {
		t.Fatalf("the pipeline gave %v, without the cause:\n%s", err, output)
	}
	s.Logf("%s", output)
	if strings.Contains(s.Git("log", "--format=%s"), "wave 1") {
		t.Error("the bad build went on to the second wave")
	}

	s.Fleetgen("rollback", "--region", "eu")
	s.Push()
	s.Fleetgen("status", "--wait", "10m")
	s.Eventually("the first wave runs its old build", eu.Runs("1"))
	if output := s.Fleetgen("promote", "game", "--tag", "3", "--wave", "0"); !strings.Contains(output, "skipped, held") {
		t.Errorf("the region is not on hold:\n%s", output)
	}
}

func TestCleanupRemovesARevertedCanary(t *testing.T) {
	s := suite.New(t, `project: {trial: false, argocd: context: "main"}`)
	s.Install()
	s.Push(`fleets: game: canary: {image: "registry.example.com/game/server:2", replicas: 3}`)
	game, canary := s.Fleet("game"), s.Fleet("game-canary")
	s.Eventually("the canary is up", canary.HasReady(3))
	match, record := canary.StartMatch(), game.Record()

	s.Git("revert", "--no-commit", "HEAD")
	s.Commit()
	game.Region.Refresh()
	s.Eventually("the revert is synced", s.Synced)
	if output, code := s.TryFleetgen("status"); code != 3 || !strings.Contains(output, "orphan: Fleet game-canary") {
		t.Fatalf("status exited %d:\n%s", code, output)
	}
	if output, code := s.TryFleetgen("cleanup", "--yes"); code != 3 || !strings.Contains(output, "1 in use") {
		t.Fatalf("cleanup exited %d:\n%s", code, output)
	}
	s.Eventually("the canary takes no more matches", canary.HasReady(0))
	s.Throughout(10*time.Second, "its match goes on", match.Running)

	match.End()
	s.Fleetgen("cleanup", "--yes", "--wait", "2m")
	if game.Region.Has("fleet/game-canary") {
		t.Error("the canary is still there")
	}
	s.Fleetgen("status", "--wait", "2m")
	record.MustKeepReady(3)
}

// runPipeline runs the release script of the manual for an image tag, and calls check all the while.
// It tells Argo CD of each push, as a git webhook would.
func (s *Scenario) runPipeline(tag string, check func()) (string, error) {
	s.t.Helper()
	manual, err := os.ReadFile("../../../../../docs/ship.md")
	s.must(err)
	script := regexp.MustCompile("(?s)## In CI.*?```sh\n(.*?)```").FindSubmatch(manual)[1]
	var output strings.Builder
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", string(script))
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, &output, &output
	cmd.Env = controlplane.Environment(s.home,
		"KUBECONFIG="+s.suite.kubeconfig(), "WAVES=0 1", "IMAGE=registry.example.com/game/server:"+tag)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	for {
		select {
		case err := <-ended:
			return output.String(), err
		case <-time.After(time.Second):
			check()
			if head := strings.TrimSpace(s.Git("rev-parse", "origin/main")); head != s.head {
				s.head, s.pushed = head, time.Now()
				s.refresh(s.Applications()...)
			}
		}
	}
}
