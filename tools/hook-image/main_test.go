package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func TestThePushedImageRunsTheHooks(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repo := strings.TrimPrefix(server.URL, "http://") + "/tools/fleetgen"
	pushed, err := publish(t.Context(), "../..", repo, "1.2.3", []string{"amd64", "arm64"})
	must(err)
	if !strings.HasPrefix(pushed, repo+":1.2.3@sha256:") {
		t.Fatalf("the image is called %s", pushed)
	}
	reference, err := name.ParseReference(pushed)
	must(err)
	for architecture, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		image, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		must(err)
		must(validate.Image(image))
		config, err := image.ConfigFile()
		must(err)
		if config.Config.User != "65532:65532" || !slices.Equal(config.Config.Entrypoint, []string{"/fleetgen"}) {
			t.Errorf("%s: the configuration is %+v", architecture, config.Config)
		}
		files := tar.NewReader(mutate.Extract(image))
		_, err = files.Next()
		must(err)
		program, err := io.ReadAll(files)
		must(err)
		if other, _ := files.Next(); other != nil || bytes.Contains(program, []byte("cuelang.org")) {
			t.Errorf("%s: the image holds more than the hooks need", architecture)
		}
		binary, err := elf.NewFile(bytes.NewReader(program))
		must(err)
		if binary.Machine != machine || binary.Section(".interp") != nil {
			t.Errorf("%s: the program is for %s, or is not static", architecture, binary.Machine)
		}
		if runtime.GOOS == "linux" && runtime.GOARCH == architecture {
			path := filepath.Join(t.TempDir(), "fleetgen")
			must(os.WriteFile(path, program, 0o700))
			help, err := exec.CommandContext(t.Context(), path, "hook", "trial", "--help").CombinedOutput()
			if err != nil || !bytes.Contains(help, []byte("--retries")) {
				t.Errorf("hook trial --help: %v\n%s", err, help)
			}
		}
	}
}

// The folder of the source does not exist, so nothing can be built or pushed if a name gets through.
func TestARepositoryMustNameItsRegistry(t *testing.T) {
	for _, repo := range []string{"", "fleetgen", "me/fleetgen", "https://localhost:1/a", "localhost:1/a:1"} {
		_, err := publish(t.Context(), "no-such-folder", repo, "1", []string{"amd64"})
		if err == nil || !strings.Contains(err.Error(), "REPO") {
			t.Errorf("%q: %v", repo, err)
		}
	}
}
