package gitref_test

import (
	"errors"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestReadFromASubfolderInsideAHook(t *testing.T) {
	root := projecttest.Write(t, map[string]string{"a/empty": "", "a/two lines": "1\n2\n", "b": "other"})
	projecttest.Git(t, root, "init")
	commit := projecttest.Commit(t, root)
	t.Setenv("GIT_DIR", filepath.Join(root, ".git"))

	files, err := gitref.Read(t.Context(), filepath.Join(root, "regions"), commit, "a", "missing")
	if err != nil || len(files) != 2 || files["a/empty"] == nil || string(files["a/two lines"]) != "1\n2\n" {
		t.Errorf("got %q, %v", files, err)
	}
}

func TestResolveTellsAMissingCommitFromABrokenRepository(t *testing.T) {
	root := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(root))
	if _, err := gitref.Resolve(t.Context(), root, "HEAD"); err == nil || errors.Is(err, gitref.ErrNoCommit) {
		t.Errorf("outside a repository: %v", err)
	}
	projecttest.Git(t, root, "init")
	for _, ref := range []string{"HEAD", "--all", "0123456789012345678901234567890123456789"} {
		if _, err := gitref.Resolve(t.Context(), root, ref); !errors.Is(err, gitref.ErrNoCommit) {
			t.Errorf("%s, before the first commit: %v", ref, err)
		}
	}
}
