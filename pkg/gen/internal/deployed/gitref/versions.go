package gitref

import (
	"bytes"
	"context"
	"strings"
)

// Versions returns every content that a text file at or below the paths has had up to HEAD, the newest first.
// It starts two processes, however long the history is.
func Versions(ctx context.Context, dir string, paths ...string) ([][]byte, error) {
	args := []string{"log", "--format=", "--raw", "--root", "--no-abbrev", "--no-renames", "-m", "--diff-filter=AM"}
	listing, err := git(ctx, dir, "", append(append(args, "HEAD", "--"), paths...)...)
	if err != nil {
		return nil, err
	}
	var ids strings.Builder
	seen := map[string]bool{}
	for entry := range strings.Lines(string(listing)) {
		// An entry is :OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS PATH.
		if f := strings.Fields(entry); strings.HasPrefix(entry, ":") && !seen[f[3]] {
			seen[f[3]] = true
			ids.WriteString(f[3] + "\n")
		}
	}
	const separator = "\x1e" // a control character, which no YAML file has
	blobs, err := git(ctx, dir, ids.String(), "cat-file", "--buffer", "--batch="+separator)
	return bytes.Split(blobs, []byte(separator+"\n"))[1:], err
}
