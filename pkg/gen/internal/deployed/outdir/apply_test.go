package outdir

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// generation makes files from "path=content" pairs.
func generation(pairs ...string) []manifest.File {
	var files []manifest.File
	for _, pair := range pairs {
		name, content, _ := strings.Cut(pair, "=")
		files = append(files, manifest.File{Path: name, Data: []byte(manifest.Header + content + "\n")})
	}
	return files
}

func compare(t *testing.T, root string, files []manifest.File) *Update {
	t.Helper()
	snapshot, err := Scan(root)
	must(t, err)
	return snapshot.Compare(files, []manifest.Inventory{{Region: "eu", Cluster: "main"}})
}

func put(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o750))
	must(t, os.WriteFile(name, []byte(text), 0o600))
}

func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(root, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// failing is a disk that fills up after some steps, half way through a write. If killed, no later step happens.
type failing struct {
	*os.Root
	mu     sync.Mutex
	steps  int
	killed bool
}

func (f *failing) step(do, half func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch f.steps--; {
	case f.steps >= 0, half == nil && !f.killed:
		return do()
	case f.steps == -1 && half != nil:
		_ = half()
	}
	return syscall.ENOSPC
}

func (f *failing) WriteFile(name string, data []byte, perm fs.FileMode) error {
	return f.step(func() error { return f.Root.WriteFile(name, data, perm) },
		func() error { return f.Root.WriteFile(name, data[:len(data)/2], perm) })
}

func (f *failing) Rename(from, to string) error {
	return f.step(func() error { return f.Root.Rename(from, to) }, nil)
}

func (f *failing) Remove(name string) error {
	return f.step(func() error { return f.Root.Remove(name) }, nil)
}

func TestARunStoppedAtAnyStepIsFinishedByTheNext(t *testing.T) {
	first := generation("keep.yaml=1", "a/change.yaml=1", "b/c/gone.yaml=1", "overlays/eu/fleet-a.yaml=1")
	second := generation("keep.yaml=1", "a/change.yaml=2", "d/e/new.yaml=2", "overlays/eu/fleet-b.yaml=2")
	third := generation("keep.yaml=1", "a/change.yaml=3")
	start := func(files ...[]manifest.File) string {
		root := t.TempDir()
		put(t, filepath.Join(root, "out/a/mine.txt"), "mine")
		for _, f := range files {
			must(t, compare(t, root, f).Apply())
		}
		return root
	}
	for _, killed := range []bool{true, false} {
		for steps, stopped := 0, true; stopped; steps++ {
			for _, next := range [][]manifest.File{second, third} {
				root := start(first)
				before := contents(t, root)
				disk, err := os.OpenRoot(filepath.Join(root, "out"))
				must(t, err)
				err = compare(t, root, second).apply(&failing{Root: disk, steps: steps, killed: killed})
				must(t, disk.Close())
				stopped = errors.Is(err, syscall.ENOSPC)
				if stopped && !killed && !maps.Equal(before, contents(t, root)) {
					t.Errorf("a disk that was full after %d steps changed out/: %v", steps, contents(t, root))
				}
				for name, text := range contents(t, root) {
					if strings.HasSuffix(name, ".yaml") && !strings.Contains(name, tempPrefix) && len(text) != len(manifest.Header)+2 {
						t.Errorf("stopped after %d steps: %s is truncated", steps, name)
					}
				}
				must(t, compare(t, root, next).Apply())
				if got, want := contents(t, root), contents(t, start(next)); !maps.Equal(got, want) {
					t.Errorf("stopped after %d steps, then run again:\n got %v\nwant %v", steps, got, want)
				}
			}
		}
	}
}

func TestOnlyOurOwnFilesAreRemoved(t *testing.T) {
	root := t.TempDir()
	must(t, compare(t, root, generation("a/gone.yaml=1", "b/taken.yaml=1", "keep.yaml=1")).Apply())
	mine := map[string]string{
		"victim": manifest.Header, "out/notes.md": "mine", "out/copy.yaml": manifest.Header, "out/b/taken.yaml": "mine now",
	}
	for name, text := range mine {
		put(t, filepath.Join(root, name), text)
	}
	must(t, os.Symlink(root, filepath.Join(root, "out/link")))
	index := contents(t, root)["out/"+indexName]
	for _, name := range []string{"../victim", filepath.Join(root, "victim"), "link/victim", "link", "notes.md"} {
		index += "file " + name + " " + shortDigest(sha256.Sum256([]byte(manifest.Header))) + "\n"
	}
	put(t, filepath.Join(root, "out", indexName), index)

	p := compare(t, root, generation("keep.yaml=1"))
	must(t, p.Apply())
	var drift []string
	for _, d := range p.Drift {
		drift = append(drift, string(d.Status)+" "+d.Path)
	}
	want := []string{
		"stale out/a/gone.yaml", "stray out/b/taken.yaml", "stray out/copy.yaml", "stray out/link", "stray out/notes.md",
	}
	if !slices.Equal(drift, want) {
		t.Errorf("got %q", drift)
	}
	for name, text := range mine {
		if contents(t, root)[name] != text {
			t.Errorf("%s was lost", name)
		}
	}
	if _, err := os.Stat(filepath.Join(root, "out/a")); err == nil {
		t.Error("an emptied folder was left")
	}
}

func TestNothingIsWrittenOverOrThroughTheUsersFiles(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	put(t, filepath.Join(root, "out/mine.yaml"), "mine")
	put(t, filepath.Join(outside, "target"), manifest.Header)
	must(t, os.Symlink(outside, filepath.Join(root, "out/dir")))
	must(t, os.Symlink(filepath.Join(outside, "target"), filepath.Join(root, "out/file.yaml")))
	var blocked []string
	for _, f := range compare(t, root, generation("mine.yaml=1", "dir/a/b.yaml=1", "file.yaml=1")).Findings {
		blocked = append(blocked, f.File)
	}
	if want := []string{"out/mine.yaml", "out/dir", "out/file.yaml"}; !slices.Equal(blocked, want) {
		t.Errorf("refused %q, want %q", blocked, want)
	}

	// A link in the place of a temporary file is removed, not followed.
	must(t, os.Symlink(filepath.Join(outside, "target"), filepath.Join(root, "out", temp("new.yaml"))))
	must(t, compare(t, root, generation("new.yaml=1")).Apply())
	if got := contents(t, outside); len(got) != 1 || got["target"] != manifest.Header {
		t.Errorf("outside out/: %v", got)
	}

	linked := t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(linked, "out")))
	if _, err := Scan(linked); err == nil {
		t.Error("out/ may be a link")
	}
}

func TestAWindowsCheckoutHasNoDrift(t *testing.T) {
	root, files := t.TempDir(), generation("a.yaml=1")
	must(t, compare(t, root, files).Apply())
	for name, text := range contents(t, root) {
		put(t, filepath.Join(root, name), strings.ReplaceAll(text, "\n", "\r\n"))
	}
	if p := compare(t, root, files); len(p.Drift) > 0 {
		t.Errorf("got %+v", p.Drift)
	}
}
