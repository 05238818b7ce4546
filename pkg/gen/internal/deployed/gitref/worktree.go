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
	ignored, err := listIgnored(ctx, dir)
	for _, name := range ignored {
		tree.Ignored[strings.TrimSuffix(name, "/")] = true
	}
	if links, _ := Run(ctx, dir, "config", "--type=bool", "core.symlinks"); links != "false" {
		return tree, err
	}
	staged, stagedErr := list(ctx, dir, "ls-files", "-z", "--stage")
	for _, entry := range staged {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "120000 ") {
			tree.Links[name] = true
		}
	}
	return tree, errors.Join(err, stagedErr)
}

// Ignores reports whether git ignores a path below dir, which need not exist. Outside a checkout it ignores nothing.
func Ignores(ctx context.Context, dir, path string) bool {
	_, err := Run(ctx, dir, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Ignored lists what git ignores below dir. A folder that is ignored stands for all that it holds.
func Ignored(ctx context.Context, dir string) []string {
	names, _ := listIgnored(ctx, dir)
	return names
}

func listIgnored(ctx context.Context, dir string) ([]string, error) {
	return list(ctx, dir, "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}
