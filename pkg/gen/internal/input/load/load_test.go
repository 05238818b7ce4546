package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/manifest"

	"fleetgen/pkg/gen/internal/testing/projecttest"
)

const project = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git"}
regions: eu: clusters: main: server: "https://eu.example.com"
fleets: game: image: "game:1"
`

// outcome is the file want.yaml, which ends a case.
type outcome struct {
	Name string `json:"name"`
	// Project is the project's folder in the repository, if that is not its root.
	Project string `json:"project"`
	// Findings are given as "file:line rule: message; remedy", or as the start of that.
	Findings []string `json:"findings"`
	// Values gives the value at some dotted paths. null means that there is none.
	Values map[string]json.RawMessage `json:"values"`
	// Stock is false where stock CUE is known to differ.
	Stock *bool `json:"stock"`
}

// Each archive in testdata holds cases. A case is the files of a git repository, which are added to the project above,
// and then want.yaml. Every case is read as it is, and then compared with stock CUE.
func TestLoading(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for files := archive.Files; len(files) > 0; {
			end := slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == "want.yaml" })
			var want outcome
			if err := yaml.UnmarshalStrict(files[end].Data, &want); err != nil {
				t.Fatal(err)
			}
			input := files[:end]
			files = files[end+1:]
			t.Run(want.Name, func(t *testing.T) {
				t.Parallel()
				testCase(t, input, want)
			})
		}
	}
}

func testCase(t *testing.T, files []txtar.File, want outcome) {
	repository := t.TempDir()
	root := filepath.Join(repository, want.Project)
	projecttest.Git(t, repository, "init")
	write(t, root, "regions/project.cue", project)
	for _, file := range files {
		write(t, repository, file.Name, string(file.Data))
	}
	pkg, findings := Evaluate(inputAt(t, root))
	input := pkg.Tree
	var got []string
	for _, f := range findings.Fold() {
		got = append(got, fmt.Sprintf("%s:%d %s: %s; %s", f.File, f.Line, f.Rule, f.Message, f.Remedy))
	}
	if !slices.EqualFunc(got, want.Findings, strings.HasPrefix) {
		t.Errorf("got findings\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want.Findings, "\n"))
	}
	for path, value := range want.Values {
		if got := valueAt(input, path); asYAML([]byte(got)) != asYAML(value) {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
	if *cmp.Or(want.Stock, new(true)) {
		agreeWithStock(t, root)
	}
}

func TestFilesInMemoryStandInForThoseOnDisk(t *testing.T) {
	root := t.TempDir()
	write(t, root, "regions/project.cue", "package regions\nnot valid")
	write(t, root, "regions/removed.cue", "package regions\nfleets: removed: {}")
	write(t, root, "regions/images.yaml", "images: {}")
	pkg, findings := Evaluate(Input{Root: root, MaxDepth: 100, Files: []manifest.File{
		{Path: "regions/added.cue", Data: []byte("@extern(embed)\npackage regions\n" +
			`fleets: game: env: PINS: _ @embed(file="images.yaml", type=text)`)},
		{Path: "regions/images.yaml", Data: []byte(`images: {eu: {game: "game:2"}}`)},
		{Path: "regions/project.cue", Data: []byte(project)},
	}})
	input := pkg.Tree
	if len(findings) > 0 || input.Has("fleets", "removed") || input.Str("images", "eu", "game") != "game:2" ||
		!strings.Contains(input.Str("fleets", "game", "env", "PINS"), "game:2") {
		t.Errorf("got %+v and %s", findings, valueAt(input, ""))
	}
}
