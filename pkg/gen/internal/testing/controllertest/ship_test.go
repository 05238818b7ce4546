//go:build controllers && linux

package controllertest

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

// threeWaves has the region us follow eu, and ap follow us.
const threeWaves = `
regions: eu: wave: 0
regions: us: {wave: 1, clusters: main: server: "` + SecondServer + `"}
regions: ap: {wave: 2, clusters: main: server: "` + MainServer + `"}`

const shipSeesArgoCD = `project: argocd: context: "main"`

func TestShipTakesAGoodReleaseEverywhere(t *testing.T) {
	s := suite.New(t, threeWaves, shipSeesArgoCD)
	s.Install()
	eu, us, ap := s.Fleet("game"), s.Region("us").Fleet("game"), s.Region("ap").Fleet("game")
	eu.StartMatch()

	played := false
	output := s.ship("2", 0, func() bool {
		if ap.has("2") && !us.has("2") || us.has("2") && !eu.has("2") {
			t.Error("a wave got the build before the one ahead of it")
		}
		if !played && eu.Runs("2")() {
			played = eu.StartMatch() != nil
		}
		return true
	})
	s.mustMatch(output, `0 +eu +\S+ +passed .* 1 match, 0 lost`, `1 +us +\S+ +passed .* no match was seen`)
	for _, fleet := range []Fleet{eu, us, ap} {
		if !fleet.has("2") || fleet.Ready() == 0 {
			t.Errorf("ship passed before the build was up in %s", fleet.Region.Namespace)
		}
	}
	s.mustMatch(s.Fleetgen("status", "--wait", "1m"), `server:1 \(old\) +0 +1 +eu`, `revision \S+: ap, eu, us\n`)
}

func TestShipRollsBackABuildThatCrashesUnderPlayers(t *testing.T) {
	const bad = "2-crashes-in-match"
	s := suite.New(t, threeWaves)
	s.Install()
	eu := s.Fleet("game")
	eu.StartMatch()

	output := s.ship(bad, 3, eu.playsOn(bad))
	s.mustMatch(output, `failed: Fleet game in eu/main: the soak of .* matches lost their server`,
		`log: panic: a player joined`, `failed in wave 0; 1 region rolled back`)
	if !eu.has("1") || strings.Contains(s.Git("log", "--format=%s"), "wave 1") {
		t.Error("the bad build is still in wave 0, or went on to wave 1")
	}
}

func TestShipRollsBackBothWavesWhenTheSecondFails(t *testing.T) {
	const bad = "2-crashes-in-match"
	s := suite.New(t, threeWaves, shipSeesArgoCD)
	s.Install()
	eu, us := s.Fleet("game"), s.Region("us").Fleet("game")
	eu.StartMatch()
	us.StartMatch()

	s.mustMatch(s.ship(bad, 3, us.playsOn(bad)), `failed in wave 1; 2 regions rolled back`)
	if !eu.has("1") || !us.has("1") || strings.Contains(s.Git("log", "--format=%s"), "wave 2") {
		t.Error("the bad build is still in a wave, or went on to wave 2")
	}
}

func TestShipRollsBackAFailedTrialAndShipsTheFix(t *testing.T) {
	s := suite.New(t, shipSeesArgoCD)
	s.Install()
	s.Fleet("game").StartMatch()
	running := func() bool { return true }

	s.mustMatch(s.ship("2-crashes", 3, running),
		`failed: Fleet game in eu/main: the trial of`, `the game exited with code 1`, `1 region rolled back`)
	s.mustMatch(s.ship("3", 0, running), `shipped revision \S+ to 1 region`)
}

func TestShipOutlastsALostNodeATeammateAndAKill(t *testing.T) {
	s := suite.New(t, threeWaves)
	eu, us := s.Fleet("game"), s.Region("us").Fleet("game")
	eu.Region.SetRoom(10)
	s.Install()

	before, pushed, lost := s.head, false, false
	output := s.ship("2", -1, func() bool {
		switch {
		case !pushed && s.head != before:
			pushed = true
			s.Git("pull", "--ff-only", "origin", "main")
			s.Push(`fleets: game: autoscaler: buffer: maxReplicas: 9`)
		case !lost && eu.Runs("2")() && eu.Ready() >= 3:
			lost = true
			for range 3 {
				eu.StartMatch().MayEnd()
			}
			eu.Region.ReplaceNode(10)
		}
		return !us.has("2")
	})
	s.mustMatch(output, `eu: passed: .* went with their node`)

	output = s.ship("2", 0, func() bool { return true })
	if strings.Contains(output, "eu: arriving") || !s.Region("ap").Fleet("game").has("2") {
		t.Error("the second run did not carry on from wave 1")
	}
}

// has reports whether the Fleet's template has that build.
func (f Fleet) has(build string) bool { return BuildOf(f.Get().Spec.Template.Spec) == build }

// playsOn returns a step for ship, which starts a match whenever all of the fleet's Ready servers have a build.
func (f Fleet) playsOn(build string) func() bool {
	return func() bool {
		other := func(server agones.GameServer) bool { return isReady(server) && BuildOf(server.Spec) != build }
		if f.has(build) && f.Ready() > 0 && !slices.ContainsFunc(f.Servers(), other) {
			f.Region.allocate(f.Name)
		}
		return true
	}
}

// allocate asks once for a server, and does not follow the match.
func (r Region) allocate(fleet string) {
	_, err := r.s.cluster.Kubectl(`{"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
		"spec": {"selectors": [{"matchLabels": {"agones.dev/fleet": "`+fleet+`"}}]}}`,
		"create", "--namespace", r.Namespace, "--validate=false", "--filename=-")
	r.s.must(err)
}

// ship runs fleetgen ship for an image tag, checks its exit code and returns all that it printed. Meanwhile it calls
// step once a second, and kills ship if that returns false. It tells Argo CD of each push, as a git webhook would.
func (s *Scenario) ship(tag string, exitCode int, step func() bool) string {
	s.t.Helper()
	var output strings.Builder
	soak := map[bool]string{false: "30s", true: "100s"}[exitCode < 0] // a lost node's pods go after a minute
	cmd := exec.CommandContext(s.t.Context(), s.suite.programs["fleetgen"],
		"ship", "registry.example.com/game/server:"+tag, "--soak", soak, "--timeout", "8m")
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, &output, &output
	cmd.Env = controlplane.Environment(s.home, "KUBECONFIG="+s.suite.kubeconfig())
	s.must(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if s.Logf("ship %s:\n%s", tag, &output); cmd.ProcessState.ExitCode() != exitCode {
				s.t.Fatalf("ship gave %v, and not the exit code %d", err, exitCode)
			}
			return output.String()
		case <-time.After(time.Second):
			if head, _, _ := strings.Cut(s.Git("ls-remote", "origin", "main"), "\t"); head != s.head {
				s.head, s.pushed = head, time.Now()
				s.refresh(s.Applications()...)
			}
			if !step() {
				_ = cmd.Process.Kill() // it may have ended
			}
		}
	}
}

func (s *Scenario) mustMatch(output string, patterns ...string) {
	s.t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			s.t.Errorf("nothing matches %q in:\n%s", pattern, output)
		}
	}
}
