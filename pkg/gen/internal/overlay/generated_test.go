package overlay

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// sampleOutput is the sample studio's out/, in memory.
func sampleOutput(t *testing.T) fstest.MapFS {
	t.Helper()
	out, files := os.DirFS("../../../../out"), fstest.MapFS{}
	err := fs.WalkDir(out, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(out, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// spelled writes down every value of some objects, with its position.
func spelled(objects []*manifest.Object) string {
	var text strings.Builder
	for _, o := range objects {
		o.Node.Walk(func(n *tree.Node) bool {
			fmt.Fprintln(&text, o.ID(), n.Path(), n.Kind, n.Text, n.Pos)
			return true
		})
	}
	return text.String()
}

func TestGeneratedFoldersAreReadAsKustomizeBuildsThem(t *testing.T) {
	out := sampleOutput(t)
	dirs, _ := fs.Glob(out, "clusters/*/*")
	for _, dir := range append(dirs, "argocd", "base") {
		got, ok := readGenerated(out, dir)
		want, err := newFiles(out, dir, Options{}).build(dir)
		if !ok || err != nil || spelled(got) != spelled(want) {
			t.Errorf("%s: read without Kustomize: %t; Kustomize's error: %v; the objects differ", dir, ok, err)
		}
	}
}

func TestAHandEditGivesWhatKustomizeWouldBuild(t *testing.T) {
	const access, kustomization = "base/sdk-access.yaml", "overlays/staging/kustomization.yaml"
	for name, edit := range map[string]struct{ file, old, now string }{
		"another value":       {access, "maxUnavailable: 0%", "maxUnavailable: 5%"},
		"a bare word":         {access, `"false"`, "no"},
		"a repeated key":      {access, "kind: ServiceAccount\n", "kind: ServiceAccount\nkind: ServiceAccount\n"},
		"another namespace":   {access, "  name: agones-sdk\n", "  name: agones-sdk\n  namespace: other\n"},
		"an unknown subject":  {access, "  name: agones-sdk\nroleRef", "  name: other\nroleRef"},
		"a number annotation": {access, `"-20"`, "-20"},
		"a local object": {
			access, "  annotations:\n", "  annotations:\n    config.kubernetes.io/local-config: \"true\"\n",
		},
		"no name":               {access, "  name: agones-sdk-access\n", ""},
		"a name prefix":         {kustomization, "resources:", "namePrefix: a-\nresources:"},
		"a missing file":        {kustomization, "- ../../base", "- ../../base\n- missing.yaml"},
		"a base listed twice":   {kustomization, "- ../../base", "- ../../base\n- ../../base"},
		"a file from outside":   {kustomization, "- ../../base", "- ../../base/sdk-access.yaml"},
		"a base that is a loop": {kustomization, "- ../../base", "- ../staging"},
	} {
		out := sampleOutput(t)
		out[edit.file].Data = []byte(strings.Replace(string(out[edit.file].Data), edit.old, edit.now, 1))
		got, gotErr := Build(out, "clusters/staging/main")
		want, wantErr := newFiles(out, "clusters/staging/main", Options{}).build("clusters/staging/main")
		if spelled(got) != spelled(want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Errorf("%s: got %d objects and %v, want %d and %v", name, len(got), gotErr, len(want), wantErr)
		}
	}
}

func TestASubfolderIsReadAsKustomizeBuildsIt(t *testing.T) {
	const list = manifest.Header + "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
	for entry, skipsKustomize := range map[string]bool{
		"release": true, "release/": true, "release/job.yaml": true, "..": false, "/eu/release": false,
	} {
		out := folder(map[string]string{
			"kustomization.yaml":            list + "resources:\n- eu/release/job.yaml\n",
			"eu/kustomization.yaml":         list + "namespace: eu\nresources:\n- " + entry + "\n",
			"eu/release/kustomization.yaml": list + "resources:\n- job.yaml\n",
			"eu/release/job.yaml":           manifest.Header + "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\n",
		})
		got, ok := readGenerated(out, "eu")
		want, err := newFiles(out, "eu", Options{}).build("eu")
		if ok != skipsKustomize || ok && (err != nil || spelled(got) != spelled(want)) {
			t.Errorf("%s: read without Kustomize: %t; Kustomize's error: %v", entry, ok, err)
		}
	}
}
