package gitref

import (
	"context"
	"errors"
	"strings"
)

// WorkTree is what git knows about the files on disk below a folder.
type WorkTree struct {
	// Ignored holds the files and whole folders that git ignores. A tracked file is never ignored.
	Ignored map[string]bool
	// Links holds the paths that are symbolic links in git, where the checkout writes links as plain files.
	Links map[string]bool
}

// ReadWorkTree describes the files below dir. Outside a repository, nothing is ignored.
func ReadWorkTree(ctx context.Context, dir string) (WorkTree, error) {
	tree := WorkTree{map[string]bool{}, map[string]bool{}}
	if _, inGit := PathFromRoot(dir); !inGit {
		return tree, nil
	}
	ignored, err := git(ctx, dir, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.SplitSeq(string(ignored), "\x00") {
		tree.Ignored[strings.TrimSuffix(name, "/")] = true
	}
	if links, _ := line(ctx, dir, "config", "--type=bool", "core.symlinks"); links != "false" {
		return tree, err
	}
	staged, stagedErr := git(ctx, dir, "", "ls-files", "-z", "--stage")
	for entry := range strings.SplitSeq(string(staged), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "120000 ") {
			tree.Links[name] = true
		}
	}
	return tree, errors.Join(err, stagedErr)
}
