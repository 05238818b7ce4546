// Package gentest opens, builds and generates projects for the tests of pkg/gen and of the commands.
package gentest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// ExampleWith copies the example project and appends text to files of its regions/, given as name, text, name, text…
// A new CUE file gets its package clause, so its text starts on line 2.
func ExampleWith(t testing.TB, additions ...string) *gen.Project {
	t.Helper()
	files := ReadTree(t, InRepository(t, "testdata/example/regions"))
	for pair := range slices.Chunk(additions, 2) {
		if files[pair[0]] == "" && strings.HasSuffix(pair[0], ".cue") {
			files[pair[0]] = "package regions\n"
		}
		files[pair[0]] += pair[1] + "\n"
	}
	return Project(t, files)
}

// Project writes a project from the files of its regions/, and opens it.
func Project(t testing.TB, files map[string]string) *gen.Project {
	t.Helper()
	return Open(t, projecttest.Write(t, files))
}

// Open opens the project in a folder.
func Open(t testing.TB, dir string) *gen.Project {
	t.Helper()
	p, err := gen.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// ReadTree returns every file below dir, by its path from there.
func ReadTree(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Findings builds a project and returns its findings.
func Findings(t testing.TB, p *gen.Project) diag.Findings {
	t.Helper()
	out, err := p.Build()
	if err != nil {
		t.Fatal(err)
	}
	return out.Findings
}

// Build builds a project, which must have no errors.
func Build(t testing.TB, p *gen.Project) *gen.Output {
	t.Helper()
	out, err := p.Build()
	if err != nil {
		t.Fatal(err)
	}
	if out.Findings.HasErrors() {
		t.Fatalf("the project has errors: %+v", out.Findings)
	}
	return out
}

// BuildExample builds the example project with one more file, which must cause no error.
func BuildExample(t testing.TB, input string) *gen.Output {
	t.Helper()
	return Build(t, ExampleWith(t, "z.cue", input))
}

// Generate generates a project, which must have no errors.
func Generate(t testing.TB, p *gen.Project) *gen.Result {
	t.Helper()
	result, err := p.Generate(t.Context(), gen.GenerateOptions{})
	if err != nil || result.Findings.HasErrors() {
		t.Fatalf("generate: %v %+v", err, result)
	}
	return result
}

// Replaced returns one of the project's files with its first old made new.
func Replaced(t testing.TB, p *gen.Project, name, old, replacement string) manifest.File {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Root, name))
	if err != nil || !strings.Contains(string(data), old) {
		t.Fatalf("%s does not hold %q: %v", name, old, err)
	}
	return manifest.File{Path: name, Data: []byte(strings.Replace(string(data), old, replacement, 1))}
}

// Generated writes a project from the files of its regions/, and generates it.
func Generated(t testing.TB, files map[string]string) *gen.Project {
	t.Helper()
	p := Project(t, files)
	Generate(t, p)
	return p
}

// InRepository returns the absolute path of a file of fleetgen's own repository, from any package's tests.
func InRepository(t testing.TB, name string) string {
	t.Helper()
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, name)
		}
	}
	t.Fatal("the test does not run inside the repository")
	return ""
}
