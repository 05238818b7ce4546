//go:build (controllers || containers) && linux

package controllertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/format"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

// startingInput is every scenario's project at first. Only its autoscaler's interval is not a default.
const startingInput = `
project: {name: %q, git: {url: %q, revision: "main"}, hookImage: %q}
regions: eu: clusters: main: server: %q
fleets: game: {
	image: "registry.example.com/game/server:1"
	ports: game: containerPort: 7777
	resources: {requests: {cpu: "1", memory: "512Mi"}, limits: memory: "512Mi"}
	autoscaler: buffer: {bufferSize: 3, minReplicas: 3, maxReplicas: 10}

	autoscaler: sync: {type: "FixedInterval", fixedInterval: seconds: 5}
}`

// shortWaits saves time where games are simulated, and start in a second.
const shortWaits = `fleets: game: {trialSoak: "3s", verify: deadline: "45s"}`

// project is a fleetgen project in a git repository, with a remote that Argo CD reads.
type project struct {
	// Name is the project's name, Dir its folder, and URL its remote.
	Name, Dir, URL string
	// home is the folder around the project and the remote.
	home  string
	suite *Suite
}

func (s *Suite) newProject(name string) project {
	home := filepath.Join(s.dir, "projects", name)
	return project{Name: name, Dir: home + "/work", URL: "file://" + home + "/remote.git", home: home, suite: s}
}

func (p project) create(changes ...string) error {
	input := fmt.Sprintf(startingInput, p.Name, p.URL, HookImage, MainServer)
	if err := p.write("regions/project.cue", "package regions\n"+input); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "--initial-branch=main", "--bare", "../remote.git"},
		{"init", "--initial-branch=main"},
		{"remote", "add", "origin", p.URL},
		{"config", "user.name", "suite"},
		{"config", "user.email", "suite@example.com"},
	} {
		if _, err := p.run("git", args...); err != nil {
			return err
		}
	}
	if !p.suite.RealNode {
		changes = append([]string{shortWaits}, changes...)
	}
	return p.edit(changes...)
}

// edit merges changes into regions/project.cue, as JSON merge patches that are written in CUE.
func (p project) edit(changes ...string) error {
	current, err := os.ReadFile(filepath.Join(p.Dir, "regions/project.cue"))
	if err != nil {
		return err
	}
	cue := cuecontext.New()
	merged := []byte("{}")
	for _, text := range append([]string{string(current)}, changes...) {
		patch, err := cue.CompileString(text).MarshalJSON()
		if err != nil {
			return fmt.Errorf("%w, in:\n%s", err, text)
		}
		if merged, err = jsonpatch.MergePatch(merged, patch); err != nil {
			return err
		}
	}
	fields := cue.CompileBytes(merged).Syntax().(*ast.StructLit).Elts
	text, err := format.Node(&ast.File{Decls: fields})
	if err != nil {
		return err
	}
	return p.write("regions/project.cue", "package regions\n\n"+string(text))
}

func (p project) write(name, text string) error {
	path := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// run runs a program in the project, with a kubeconfig that has every cluster. It returns the standard output.
func (p project) run(program string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command(p.suite.programs[program], args...)
	cmd.Dir, cmd.Stderr = p.Dir, &complaints
	cmd.Env = controlplane.Environment(p.home, "KUBECONFIG="+p.suite.kubeconfig())
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, output, &complaints)
	}
	return string(output), err
}

// kubeconfig is a value for KUBECONFIG. Its contexts are main, which is the current one, main-second and old.
func (s *Suite) kubeconfig() string {
	return s.dir + "/main/kubeconfig:" + s.dir + "/old/kubeconfig"
}
