//go:build containers && linux

// Package containertest runs fleetgen's output on a real node: a kubelet, containerd, Agones from its chart, and the
// game in the folder game. It shares the scenario API and the control plane of package controllertest.
// Run it with `make test-containers`.
package containertest

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

// Game is the repository of the game's images. game/main.go says what each tag does.
const Game = "registry.example.com/game/server"

// SmallGame is a change to a scenario's input, with which several scenarios fit on a node of two cores.
// It restores the default waits, since real games need them.
const SmallGame = `fleets: game: {
	resources: {requests: {cpu: "20m", memory: "64Mi"}, limits: memory: "64Mi"}
	autoscaler: buffer: {bufferSize: 2, minReplicas: 2}
	trialSoak: null
	verify:    null
}`

// Chart returns the folder of Agones's chart.
func Chart(t *testing.T) string {
	t.Helper()
	chart := filepath.Join(os.Getenv("CONTROLLERS_DIR"), "chart")
	if _, err := os.Stat(chart + "/Chart.yaml"); err != nil {
		t.Fatalf("copy install/helm/agones of Agones %s to %s: %v", chartVersion(), chart, err)
	}
	return chart
}

func chartVersion() string { return agones.ChartVersion(manifest.DefaultAgonesVersion) }

// ImportImages puts the images of Agones and of the game on the node, which can pull none.
func ImportImages(t *testing.T) {
	t.Helper()
	for program, image := range map[string]string{
		"controller": "controller", "extensions": "extensions", "allocator": "allocator", "sdk-server": "sdk",
	} {
		importProgram(t, filepath.Join(os.Getenv("CONTROLLERS_DIR"), program),
			map[string]string{"us-docker.pkg.dev/agones-images/release/agones-" + image + ":" + chartVersion(): ""})
	}
	builds := map[string]string{controlplane.PauseImage: "1-idles"}
	for _, tag := range strings.Fields("1 2 2-crashes 2-crashes-late 2-sends-no-pings 2-exits 2-leaks 1-idles 1-burns") {
		builds[Game+":"+tag] = tag
	}
	game, err := exec.LookPath("test-game")
	must(t, err)
	importProgram(t, game, builds)
}

// importProgram imports images of one static program, in the format of `docker save`. The map has each image's value
// of the variable BUILD. The images hold the user and the time zones that Agones's programs expect.
func importProgram(t *testing.T, path string, builds map[string]string) {
	program, err := os.ReadFile(path)
	must(t, err)
	zones, err := os.ReadFile(strings.TrimSpace(Run(t, "go", "env", "GOROOT")) + "/lib/time/zoneinfo.zip")
	must(t, err)
	layer := archive(t, map[string][]byte{
		"program": program, "zoneinfo.zip": zones, "etc/passwd": []byte("nonroot:x:65532:65532::/:\n"),
	})
	type image struct {
		Config           string
		RepoTags, Layers []string
	}
	var images []image
	files, digest := map[string][]byte{"layer.tar": layer}, sha256.Sum256(layer)
	for name, build := range builds {
		config := fmt.Sprint(len(images), ".json")
		files[config] = fmt.Appendf(nil, `{"os": "linux", "architecture": %q,
			"config": {"Entrypoint": ["/program"], "User": "65532", "Env": ["ZONEINFO=/zoneinfo.zip", "BUILD=%s"]},
			"rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}}`, runtime.GOARCH, build, digest)
		images = append(images, image{config, []string{name}, []string{"layer.tar"}})
	}
	files["manifest.json"], err = json.Marshal(images)
	must(t, err)
	saved := filepath.Join(t.TempDir(), "images.tar")
	must(t, os.WriteFile(saved, archive(t, files), 0o600))
	Run(t, "ctr", "--namespace=k8s.io", "images", "import", saved)
}

func archive(t *testing.T, files map[string][]byte) []byte {
	var result bytes.Buffer
	writer := tar.NewWriter(&result)
	for name, data := range files {
		must(t, writer.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(data))}))
		_, err := writer.Write(data)
		must(t, err)
	}
	must(t, writer.Close())
	return result.Bytes()
}

// Run runs a program that must succeed, and returns what it printed.
func Run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// MustMatch fails the test unless the text matches a regular expression.
func MustMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("nothing matches %q in:\n%s", pattern, text)
	}
}
