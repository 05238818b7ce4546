// Package gitref runs git, mostly to read files as they are in commits. Every path is relative to the folder dir.
package gitref

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ErrNoCommit means that the repository has no commit of that name.
var ErrNoCommit = errors.New("no such commit")

// Resolve returns the id of the commit that a ref names.
func Resolve(ctx context.Context, dir, ref string) (string, error) {
	// This takes two steps, because in a ref such as :/text the suffix would count as part of the text.
	id, err := Run(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		id, err = Run(ctx, dir, "rev-parse", "--verify", "--quiet", id+"^{commit}")
	}
	// Git exits 1 for an unknown name, and 128 if it cannot read the repository.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", fmt.Errorf("%q: %w", ref, ErrNoCommit)
	}
	return id, err
}

// Log lists the commits that changed any of the paths, the newest first.
// Revisions are commit ids, or ranges of them such as a..b. A limit of -1 lists all.
func Log(ctx context.Context, dir, revisions string, limit int, paths ...string) ([]string, error) {
	args := []string{"rev-list", fmt.Sprint("--max-count=", limit), "--end-of-options", revisions, "--"}
	ids, err := git(ctx, dir, "", append(args, paths...)...)
	return strings.Fields(string(ids)), err
}

// MergeBase returns the newest ancestor that two commits share, or "" if the clone has none.
func MergeBase(ctx context.Context, dir, a, b string) string {
	id, _ := Run(ctx, dir, "merge-base", a, b)
	return id
}

// Base returns the commit that the checked-out work is judged against when a user names ref.
// For a branch, that is where the work left the branch, so that what others have pushed since does not count.
// A commit id or a tag stands for itself, so that a forced push is judged against what it replaced.
func Base(ctx context.Context, dir, ref string) (string, error) {
	commit, err := Resolve(ctx, dir, ref)
	if err != nil {
		return "", err
	}
	name, _ := Run(ctx, dir, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	if !strings.HasPrefix(name, "refs/heads/") && !strings.HasPrefix(name, "refs/remotes/") {
		return commit, nil
	}
	args := []string{"merge-base", commit, "HEAD"}
	if merging, err := Resolve(ctx, dir, "MERGE_HEAD"); err == nil {
		args = append(args, merging)
	}
	base, _ := Run(ctx, dir, args...) // a shallow clone may lack it
	return cmp.Or(base, commit), nil
}

// MovedFrom finds the folders that had a file at a commit, such as "out/.fleetgen-index", and have it no longer.
// It returns each as a tree that Read accepts.
func MovedFrom(ctx context.Context, dir, commit, file string) ([]string, error) {
	gone, err := list(ctx, dir, "diff-index", "--name-only", "--diff-filter=D", "-z", commit, "--", ":(top,glob)**/"+file)
	var trees []string
	for _, name := range gone {
		trees = append(trees, commit+":"+strings.TrimSuffix(name, file))
	}
	return trees, err
}

// Branch returns the branch that is checked out, or "" if HEAD is detached.
func Branch(ctx context.Context, dir string) string {
	name, _ := Run(ctx, dir, "branch", "--show-current")
	return name
}

// IsShallow reports whether the clone lacks older history.
func IsShallow(ctx context.Context, dir string) bool {
	answer, _ := Run(ctx, dir, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// Run runs any git command in dir, and returns its output without the space around it. An error has what git said.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := git(ctx, dir, "", args...)
	return strings.TrimSpace(string(out)), err
}

// list runs a git command that ends each entry of its output with a zero byte, as -z asks for.
func list(ctx context.Context, dir string, args ...string) ([]string, error) {
	out, err := git(ctx, dir, "", args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

func git(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...) //nolint:gosec // a user's ref only ever follows --end-of-options
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	// Git sets these variables for its hooks. They would make git take a project's subfolder for the repository's root.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}
