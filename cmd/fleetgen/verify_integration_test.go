//go:build integration

package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// verifyProject is a generated copy of the example, with a temporary folder of its own.
type verifyProject struct{ dir, tmp string }

func newVerifyProject(t *testing.T) verifyProject {
	t.Helper()
	if os.Getenv("CRD_DIR") == "" {
		t.Fatal("CRD_DIR is not set")
	}
	p := verifyProject{t.TempDir(), t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS("../../testdata/example")); err != nil {
		t.Fatal(err)
	}
	if out, err := p.command("generate").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return p
}

// command runs the fleetgen that TestMain puts on PATH.
func (p verifyProject) command(args ...string) *exec.Cmd {
	cmd := exec.Command("fleetgen", append([]string{"-C", p.dir}, args...)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+p.tmp, "USE_EXISTING_CLUSTER=true",
		"KUBECONFIG="+filepath.Join(p.tmp, "users-own"))
	return cmd
}

func (p verifyProject) requireEnd(t *testing.T, err error, code int, output string, wants ...string) {
	t.Helper()
	if exited, ok := errors.AsType[*exec.ExitError](err); !ok || exited.ExitCode() != code {
		t.Errorf("got %v, want exit code %d\n%s", err, code, output)
	}
	for _, want := range wants {
		if !strings.Contains(output, want) {
			t.Errorf("%q is not in:\n%s", want, output)
		}
	}
	if left, _ := os.ReadDir(p.tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestVerifyNamesTheFieldOfABrokenOverlay(t *testing.T) {
	p := newVerifyProject(t)
	file := filepath.Join(p.dir, "out", "overlays", "eu-west", "fleet-lobby.yaml")
	data, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(data), "containerPort:", "containerProt:", 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	out, err := p.command("verify", "--backend", "apiserver", "--region", "eu-west,staging").CombinedOutput()
	p.requireEnd(t, err, 1, string(out), "out/overlays/eu-west/fleet-lobby.yaml:", "ports[0].containerProt",
		"staging/main: dry-run the pods ... ok", "out/argocd: apply again ... ok", "Not proved:",
		"the fault is in the manifests")
	if strings.Contains(string(out), "us-east") {
		t.Errorf("us-east was not asked for:\n%s", out)
	}
}

func TestVerifyCleansUpOnASignal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGHUP} {
		p := newVerifyProject(t)
		cmd := p.command("verify", "--backend", "apiserver", "--keep-on-failure")
		var stdout strings.Builder
		cmd.Stdout = &stdout
		stderr, err := cmd.StderrPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(stderr); lines.Scan() && !strings.Contains(lines.Text(), "start etcd"); {
			t.Log(lines.Text())
		}
		// Its progress now goes to a closed pipe, as under `| head`.
		if err := errors.Join(stderr.Close(), cmd.Process.Signal(signal)); err != nil {
			t.Error(err)
		}
		err = cmd.Wait()
		p.requireEnd(t, err, 2, stdout.String(), "interrupted")
	}
}
