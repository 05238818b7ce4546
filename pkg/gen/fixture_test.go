package gen

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/projecttest"
	"fleetgen/pkg/gen/internal/tree"
)

// exampleWith copies the example project and appends text to files of its regions/, given as name, text, name, text…
// A new CUE file gets its package clause, so its text starts on line 2.
func exampleWith(t testing.TB, additions ...string) *Project {
	t.Helper()
	files := readTree(t, "../../testdata/example/regions")
	for pair := range slices.Chunk(additions, 2) {
		if files[pair[0]] == "" && strings.HasSuffix(pair[0], ".cue") {
			files[pair[0]] = "package regions\n"
		}
		files[pair[0]] += pair[1] + "\n"
	}
	return projectOf(t, files)
}

func projectOf(t testing.TB, files map[string]string) *Project {
	t.Helper()
	return projectAt(t, projecttest.Write(t, files))
}

func projectAt(t testing.TB, dir string) *Project {
	t.Helper()
	p, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// readTree returns every file below dir, by its path from there.
func readTree(t testing.TB, dir string) map[string]string {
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

func findingsOf(t testing.TB, p *Project) diag.Findings {
	t.Helper()
	out, err := p.Build()
	if err != nil {
		t.Fatal(err)
	}
	return out.Findings
}

func outputOf(t testing.TB, p *Project) *Output {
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

// releaseOf builds the example project with one more file, which must cause no error.
func releaseOf(t testing.TB, input string) *Output {
	t.Helper()
	return outputOf(t, exampleWith(t, "z.cue", input))
}

func generateOK(t testing.TB, p *Project) *Result {
	t.Helper()
	result, err := p.Generate(t.Context(), GenerateOptions{})
	if err != nil || result.Findings.HasErrors() {
		t.Fatalf("generate: %v %+v", err, result)
	}
	return result
}

// valueAt returns, as JSON, what is at "region/cluster Kind/name dotted.path" in the output, or "absent".
func valueAt(out *Output, address string) string {
	parts := append(strings.Fields(address), "")
	objects := out.Argo
	if i := slices.IndexFunc(out.Targets, func(t manifest.Target) bool { return t.Region+"/"+t.Cluster == parts[0] }); i >= 0 {
		objects = out.Targets[i].Objects
	}
	for _, o := range objects {
		path := tree.ParsePath(strings.NewReplacer("POD", "spec.template.spec.template.spec").Replace(parts[2]))
		for i := range path {
			path[i] = strings.ReplaceAll(path[i], "·", ".")
		}
		if n := o.Node.Get(path...); o.String() == parts[1] && n != nil {
			return string(n.JSON())
		}
	}
	return "absent"
}

// replaced returns one of the project's files with its first old made new.
func replaced(t testing.TB, p *Project, name, old, replacement string) manifest.File {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Root, name))
	if err != nil || !strings.Contains(string(data), old) {
		t.Fatalf("%s does not hold %q: %v", name, old, err)
	}
	return manifest.File{Path: name, Data: []byte(strings.Replace(string(data), old, replacement, 1))}
}
