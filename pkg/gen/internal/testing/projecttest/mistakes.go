package projecttest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"
)

// Mistake is the example project with one mistake in it. See testdata/mistakes/README.md for the files.
type Mistake struct {
	// Files is the project's regions/ with the mistake, and Mended the same with the remedy followed, or nil.
	Files, Mended map[string]string `json:"-"`
	// Added is the text that was added to the example, by file.
	Added map[string]string `json:"-"`
	// At, Rule and Path describe the one finding, and Says is part of its message or its remedy.
	At   string `json:"at"`
	Rule string `json:"rule"`
	Path string `json:"path"`
	Says string `json:"says"`
}

// Name names the mistake's subtest.
func (m Mistake) Name() string { return m.Rule + " " + m.Path }

// Mistakes reads the cases in testdata/mistakes.
func Mistakes(t testing.TB) []Mistake {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	testdata := filepath.Join(filepath.Dir(thisFile), "../../../../../testdata")
	example := readFolder(t, filepath.Join(testdata, "example/regions"))
	names, _ := filepath.Glob(filepath.Join(testdata, "mistakes/*.txtar")) // the pattern is valid
	var all []Mistake
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		next := Mistake{Files: maps.Clone(example), Added: map[string]string{}}
		for _, file := range archive.Files {
			switch mended, isMended := strings.CutPrefix(file.Name, "mended/"); {
			case file.Name == "finding":
				if err := yaml.UnmarshalStrict(file.Data, &next); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				all, next = append(all, next), Mistake{Files: maps.Clone(example), Added: map[string]string{}}
			case isMended:
				last := &all[len(all)-1]
				if last.Mended == nil {
					last.Mended = maps.Clone(example)
				}
				last.Mended[mended] += string(file.Data)
			default:
				next.Files[file.Name] += string(file.Data)
				next.Added[file.Name] = string(file.Data)
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("no cases in " + testdata)
	}
	return all
}

func readFolder(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
