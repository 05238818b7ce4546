//go:build integration

package onboard

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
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
