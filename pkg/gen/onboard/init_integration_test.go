//go:build integration

package onboard

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestStockToolsAcceptWhatInitWrites(t *testing.T) {
	repo := t.TempDir()
	run := func(dir string, command ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CUE_CACHE_DIR="+t.TempDir())
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	if output, err := run(repo, "git", "init"); err != nil {
		t.Fatal(output, err)
	}
	// With the action in its place, actionlint checks that too.
	action, err := os.ReadFile("../../../action.yml")
	if err := errors.Join(err, os.Mkdir(filepath.Join(repo, "fleetgen"), 0o750),
		os.WriteFile(filepath.Join(repo, "fleetgen", "action.yml"), action, 0o600)); err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(repo, "deploy", "it's ${{ mine }}")
	if result, err := Init(t.Context(), root, InitOptions{Region: "dev"}); err != nil || result.Findings.HasErrors() {
		t.Fatal(result, err)
	}
	for _, command := range [][]string{{"actionlint"}, {"cue", "vet", "./regions"},
		{"cue", "fmt", "--check", "./regions"}} {
		if output, err := run(root, command...); err != nil {
			t.Errorf("%v: %v\n%s", command, err, output)
		}
	}
	if err := os.WriteFile(filepath.Join(root, "regions", "z.cue"), []byte("package regions\n\nregions: dev: wav: 1\n"),
		0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := run(root, "cue", "vet", "./regions"); err == nil ||
		!strings.Contains(output, "regions.dev.wav: field not allowed") {
		t.Errorf("cue vet of a misspelt field: %v\n%s", err, output)
	}
}

// A studio may keep its copy of fleetgen in a folder of a larger repository.
func TestTheActionKeysItsCacheByItsSource(t *testing.T) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	text, err := os.ReadFile("../../../action.yml")
	if err := errors.Join(err, yaml.Unmarshal(text, &action)); err != nil {
		t.Fatal(err)
	}
	outputOf := func(source string) string {
		repo := t.TempDir()
		projecttest.Git(t, repo, "init")
		files := fstest.MapFS{}
		for _, name := range []string{"go.mod", "go.sum", "cmd/a.go", "pkg/a.go", "schema/a.cue"} {
			files["tools/fleetgen/"+name] = &fstest.MapFile{Data: []byte(source)}
		}
		step := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", action.Runs.Steps[0].Run)
		step.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+repo+"/tools/fleetgen",
			"GITHUB_OUTPUT="+repo+"/output", "GITHUB_PATH="+repo+"/path")
		err := errors.Join(os.CopyFS(repo, files), step.Run())
		output, _ := os.ReadFile(repo + "/output")
		if err != nil || !strings.Contains(string(output), "go=1.26\n") {
			t.Fatalf("got %q, %v", output, err)
		}
		return string(output)
	}
	if first := outputOf("go 1.26.0"); first != outputOf("go 1.26.0") || first == outputOf("go 1.26.1") {
		t.Error("the digest does not follow the source alone")
	}
}
