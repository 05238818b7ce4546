package gitref

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Read returns a commit's files at or below the paths, keyed by their path. It leaves out links and submodules.
// It starts two processes, however many files there are. The commit is an id, or a tree from MovedFrom.
//
// It reads the blobs themselves, because git archive obeys export-ignore, which people put on generated files.
func Read(ctx context.Context, dir, commit string, paths ...string) (map[string][]byte, error) {
	args := []string{"ls-tree", "-r", "-z"}
	if strings.Contains(commit, ":") {
		args = append(args, "--full-tree")
	}
	listing, err := list(ctx, dir, slices.Concat(args, []string{commit, "--"}, paths)...)
	if err != nil {
		return nil, err
	}
	var names []string
	var ids strings.Builder
	for _, entry := range listing {
		about, name, _ := strings.Cut(entry, "\t")
		if f := strings.Fields(about); len(f) == 3 && strings.HasPrefix(f[0], "100") {
			names = append(names, name)
			ids.WriteString(f[2] + "\n")
		}
	}
	blobs, err := git(ctx, dir, ids.String(), "cat-file", "--buffer", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte, len(names))
	for _, name := range names {
		// Each blob is its size on a line, then its content, then a line break.
		header, rest, _ := bytes.Cut(blobs, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git does not have %s of commit %s", name, commit)
		}
		files[name], blobs = rest[:size:size], rest[size+1:]
	}
	return files, nil
}

// Extract copies a folder from a commit to the same place under into.
// It copies nothing if the commit has no such folder.
func Extract(ctx context.Context, dir, commit, folder, into string) error {
	files, err := Read(ctx, dir, commit, folder+"/")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(into)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, data := range files {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.WriteFile(name, data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
