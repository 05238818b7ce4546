// Package gitref reads a folder as it is in a git commit.
package gitref

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
)

// ErrNoCommit means that the repository has no commit of that name.
var ErrNoCommit = errors.New("no such commit")

// Extract copies folder, which is relative to dir, from a commit to the same place under into.
// It copies nothing where the commit has no such folder, and leaves out links and submodules.
//
// It reads the blobs themselves: an archive would obey export-ignore, which people put on generated files.
func Extract(ctx context.Context, dir, ref, folder, into string) error {
	if _, err := git(ctx, dir, "", "rev-parse", "--git-dir"); err != nil {
		return err
	}
	// Resolved in two steps, since a name such as :/text would take the suffix for its own.
	commit, err := git(ctx, dir, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		commit, err = git(ctx, dir, "", "rev-parse", "--verify", "--quiet", strings.TrimSpace(string(commit))+"^{commit}")
	}
	if err != nil {
		return fmt.Errorf("%q: %w", ref, ErrNoCommit)
	}
	listing, err := git(ctx, dir, "", "ls-tree", "-r", "-z", strings.TrimSpace(string(commit)), "--", folder+"/")
	if err != nil {
		return err
	}
	var names []string
	var ids strings.Builder
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if f := strings.Fields(about); len(f) == 3 && strings.HasPrefix(f[0], "100") {
			names = append(names, name)
			ids.WriteString(f[2] + "\n")
		}
	}
	blobs, err := git(ctx, dir, ids.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	return unpack(bufio.NewReader(bytes.NewReader(blobs)), names, into)
}

func unpack(blobs *bufio.Reader, names []string, into string) error {
	root, err := os.OpenRoot(into)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		var size int
		if _, err := fmt.Fscanln(blobs, &size); err != nil {
			return fmt.Errorf("git does not have %s: %w", name, err)
		}
		data := make([]byte, size+1) // a line break follows each
		if _, err := io.ReadFull(blobs, data); err != nil {
			return err
		}
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.WriteFile(name, data[:size], 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func git(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...) //nolint:gosec // the one argument of the user's follows --end-of-options
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		return nil, fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(stderr.String()))
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}
