//go:build containers && linux

// Package verifytest runs `fleetgen verify --backend kind` on the real node. The programs in testdata stand in for
// kind and docker. Every run gets the same node, in a namespace of its own, and the first run installs Agones.
package verifytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fleetgen/pkg/gen/internal/testing/containertest"
	"fleetgen/pkg/gen/internal/testing/controllertest"
	"fleetgen/pkg/gen/verify"
)

var suite = controllertest.Suite{RealNode: true}

func TestMain(m *testing.M) { os.Exit(suite.Run(m)) }

// run is one finished run of verify.
type run struct {
	verify.Report
	exitCode int
	// calls has a line for each call of kind that ran to its end.
	calls string
}

// verifyOnKind generates the project and verifies it. The variable STAND_IN tells testdata/kind how to misbehave.
func verifyOnKind(t *testing.T, s *controllertest.Scenario, standIn string, args ...string) (r run) {
	t.Helper()
	s.Fleetgen("generate")
	chart, err := filepath.Rel(s.Dir, containertest.Chart(t))
	must(t, err)
	programs, err := filepath.Abs("testdata")
	must(t, err)
	calls := filepath.Join(t.TempDir(), "calls")
	cmd := exec.Command("fleetgen", "verify", "--backend=kind", "--format=json", "--chart", chart)
	cmd.Args = append(cmd.Args, args...)
	cmd.Env = append(os.Environ(), "PATH="+programs+":"+os.Getenv("PATH"), "TMPDIR="+t.TempDir(),
		"NODE="+suite.File(""), "CALLS="+calls, "STAND_IN="+standIn)
	var progress strings.Builder
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = s.Dir, &progress, &syscall.SysProcAttr{Setpgid: true} // as in a shell
	output, _ := cmd.Output()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(&progress)
		}
		s.Kubectl("delete", "namespace", s.Region("eu").Namespace, "--wait=false", "--ignore-not-found")
	})
	must(t, json.Unmarshal(output, &r.Report))
	called, _ := os.ReadFile(calls)
	r.exitCode, r.calls = cmd.ProcessState.ExitCode(), string(called)
	return r
}

func TestVerify(t *testing.T) {
	containertest.ImportImages(t)
	t.Run("a loaded build passes under a LimitRange", testPass)

	hasLog := func(line string) string { return "log: .*" + line }
	registry := func(status int) []string {
		return []string{"--timeout=15s", "--image=game=" + serveRegistry(t, status) + "/game:1"}
	}
	build := func(tag string) []string { return []string{"--image=game=" + containertest.Game + ":" + tag} }
	for name, c := range map[string]struct {
		input, standIn string
		args           []string
		exitCode       int
		// summary and dump are regular expressions. Only a wait that runs out has a summary about the timeout.
		cause, summary, dump string
	}{
		"a late crash": {
			args: build("2-crashes-late"), exitCode: 1, cause: "crash",
			summary: `exited with code 1, \d+s after Ready`, dump: hasLog("the world is corrupt"),
		},
		"no pings": {
			args: build("2-sends-no-pings"), exitCode: 1, cause: "failing-probe", summary: "missed its health pings",
		},
		"exit 0": {
			args: build("2-exits"), exitCode: 1, cause: "crash", summary: "game exited", dump: hasLog("nothing to do"),
		},
		"a crash at start": {
			args: build("2-crashes"), exitCode: 1, cause: "crash",
			summary: "exited with code 1, before Ready", dump: hasLog("the map is missing"),
		},
		"a crashing service": {
			input: `fleets: game: null, services: web: {
				image: "` + containertest.Game + `:2-crashes", resources: requests: {cpu: "10m", memory: "16Mi"}}`,
			exitCode: 1, cause: "crash", summary: "keeps crashing", dump: "the map is missing",
		},
		"a registry that answers 503":  {args: registry(503), exitCode: 2, cause: "image-pull", summary: "503"},
		"a registry that is not there": {args: registry(0), exitCode: 2, cause: "image-pull", summary: "connection refused"},
		"an unknown image":             {args: registry(404), exitCode: 1, cause: "image-pull", summary: "not found"},
		"a loaded image that nothing runs": {
			args: []string{"--load=game:dev"}, exitCode: 2, cause: "environment", summary: "--load game:dev: nothing would run",
		},
		"kind fails": {
			standIn: "fails", exitCode: 2, cause: "environment", summary: "docker run failed.*no space left on device",
		},
		"Ctrl-C twice": {standIn: "interrupts", exitCode: 2, cause: "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			r := verifyOnKind(t, suite.New(t, containertest.SmallGame, c.input), c.standIn, c.args...)
			var failures []*verify.Failure
			for _, step := range r.Steps {
				if step.Failure != nil {
					failures = append(failures, step.Failure)
					t.Logf("%s failed after %.0fs: %s", step.Name, step.Seconds, step.Failure.Summary)
				}
			}
			if len(failures) != 1 || failures[0].Cause != c.cause || r.exitCode != c.exitCode {
				t.Fatalf("exit code %d, want %d and one failure with the cause %s", r.exitCode, c.exitCode, c.cause)
			}
			containertest.MustMatch(t, failures[0].Summary+"\n"+failures[0].Error, c.summary)
			containertest.MustMatch(t, fmt.Sprint(failures[0].Dump), c.dump)
			if strings.Contains(r.calls, "create cluster") != strings.Contains(r.calls, "delete cluster") {
				t.Errorf("the cluster was left running:\n%s", r.calls)
			}
		})
	}
}

func testPass(t *testing.T) {
	s := suite.NewAlone(t, containertest.SmallGame,
		`fleets: game: {trialSoak: "5s", resources: {requests: {cpu: "1", memory: "256Mi"}, limits: memory: "256Mi"}}`,
		`objects: limits: {apiVersion: "v1", kind: "LimitRange", metadata: name: "limits", spec: limits: [{
			type: "Container", min: cpu: "25m", default: memory: "128Mi", maxLimitRequestRatio: memory: "2"}]}`)
	r := verifyOnKind(t, s, "", "--load=game:dev", "--image=game=game:dev", "--node-image=mirror.example.com/node:1")
	if r.exitCode != 0 {
		t.Fatalf("exit code %d", r.exitCode)
	}
	for _, step := range r.Steps {
		t.Logf("%5.1fs %s", step.Seconds, step.Name)
	}
	containertest.MustMatch(t, r.calls, `(?s)create cluster .* --image mirror.example.com/node:1 .*delete cluster`)
	containertest.MustMatch(t, s.Region("eu").Logs("game-"), "starting build 2")
}

// serveRegistry returns the host of a registry that gives one answer to everything. With 0, it refuses connections.
func serveRegistry(t *testing.T, status int) string {
	host := "127.0.0.1:1" // nothing listens there in the suite's own network
	if status != 0 {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		t.Cleanup(server.Close)
		host = server.Listener.Addr().String()
	}
	folder := suite.File("registries/" + host)
	must(t, os.MkdirAll(folder, 0o755))
	must(t, os.WriteFile(folder+"/hosts.toml", fmt.Appendf(nil, "server = %q\n[host.%[1]q]\n", "http://"+host), 0o600))
	return host
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
