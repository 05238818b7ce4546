//go:build (controllers || containers) && linux

package controllertest

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	// Patience is how long to wait for something whose speed fleetgen does not promise.
	Patience = 5 * time.Minute
	// HookImage runs the fleetgen under test.
	HookImage = "registry.example.com/tools/fleetgen:1"
)

// Scenario is one test's project, with its own git repository, namespaces and Applications.
// Its methods end the test if they fail.
type Scenario struct {
	project
	t       *testing.T
	cluster *cluster
	began   time.Time
	// pushed is when the last push was, and head is its commit.
	pushed time.Time
	head   string
	// underRoot says that a root Application applies out/argocd, in place of kubectl.
	underRoot bool
}

var scenarioCount atomic.Int32

// New starts a scenario, which runs in parallel with the others. Its project is startingInput, with the changes
// made as by Edit. Nothing is deployed before Install or Push.
func (s *Suite) New(t *testing.T, changes ...string) *Scenario {
	t.Helper()
	t.Parallel()
	return s.NewAlone(t, changes...)
}

// NewAlone is New for a scenario that runs while no other does.
func (s *Suite) NewAlone(t *testing.T, changes ...string) *Scenario {
	t.Helper()
	name := regexp.MustCompile("^test|[^a-z]").ReplaceAllString(strings.ToLower(t.Name()), "")
	scenario := &Scenario{
		project: s.newProject(fmt.Sprintf("%.18s-%d", name, scenarioCount.Add(1))),
		t:       t, cluster: s.main, began: time.Now(),
	}
	scenario.must(scenario.create(changes...))
	t.Cleanup(scenario.finish)
	return scenario
}

// UseOldAgones moves the region eu to a cluster whose Agones has SidecarContainers off, as before version 1.56.
// Call it before the first push.
func (s *Scenario) UseOldAgones() {
	s.t.Helper()
	s.must(s.suite.startOld())
	s.cluster = s.suite.old
	s.Edit(`regions: eu: {featureGates: SidecarContainers: false, clusters: main: server: %q}`, OldServer)
}

// Edit merges CUE into the project's input: a value replaces the old one, and null removes a field.
func (s *Scenario) Edit(format string, args ...any) {
	s.t.Helper()
	s.must(s.edit(fmt.Sprintf(format, args...)))
}

// Write writes a file of the project.
func (s *Scenario) Write(path, text string) {
	s.t.Helper()
	s.must(s.write(path, text))
}

// Fleetgen runs fleetgen in the project, and returns its standard output. It must exit 0.
func (s *Scenario) Fleetgen(args ...string) string {
	s.t.Helper()
	return s.mustRun("fleetgen", args...)
}

// TryFleetgen is Fleetgen for a command that may fail. It also returns the exit code.
func (s *Scenario) TryFleetgen(args ...string) (output string, exitCode int) {
	s.t.Helper()
	output, err := s.run("fleetgen", args...)
	var exited *exec.ExitError
	if errors.As(err, &exited) {
		s.Logf("%v", err)
		return output, exited.ExitCode()
	}
	s.must(err)
	return output, 0
}

// Git runs git in the project.
func (s *Scenario) Git(args ...string) string {
	s.t.Helper()
	return s.mustRun("git", args...)
}

// Kubectl runs kubectl in the project, as an administrator of the cluster that Argo CD runs on.
func (s *Scenario) Kubectl(args ...string) string {
	s.t.Helper()
	return s.mustRun("kubectl", args...)
}

// Logf logs a line with the scenario's age.
func (s *Scenario) Logf(format string, args ...any) {
	s.t.Helper()
	s.t.Logf("%s %4.0fs %s", time.Now().Format(time.TimeOnly), time.Since(s.began).Seconds(), fmt.Sprintf(format, args...))
}

func (s *Scenario) mustRun(program string, args ...string) string {
	s.t.Helper()
	output, err := s.run(program, args...)
	s.must(err)
	return output
}

func (s *Scenario) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
