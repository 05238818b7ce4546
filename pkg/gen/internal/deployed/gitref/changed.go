package gitref

import (
	"context"
	"strings"
)

// Changed lists the commits of the checked-out branch that added or removed a line with that text in the paths,
// the newest first. It follows first parents, so that a merge counts as one commit.
func Changed(ctx context.Context, dir, text string, paths ...string) ([]string, error) {
	args := []string{
		"log", "--first-parent", "-m", "--no-patch", "--no-show-signature", "--text", "--format=%H", "-G" + text,
		"HEAD", "--",
	}
	ids, err := git(ctx, dir, "", append(args, paths...)...)
	return strings.Fields(string(ids)), err
}

// Added returns the lines that were added to a path between two commits.
func Added(ctx context.Context, dir, from, to, path string) (string, error) {
	patch, err := git(ctx, dir, "", "diff-tree", "-r", "--patch", "--unified=0", "--text", from, to, "--", path)
	var added strings.Builder
	for line := range strings.Lines(string(patch)) {
		if text, ok := strings.CutPrefix(line, "+"); ok {
			added.WriteString(text)
		}
	}
	return added.String(), err
}
