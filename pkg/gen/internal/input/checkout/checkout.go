// Package checkout decides whether a file of the working copy may be copied into out/.
// Such a file must be the same in every clone, and must be no private file of this machine.
package checkout

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"fleetgen/pkg/gen/internal/deployed/gitref"
)

// Checkout is a folder of the working copy. Names of files are paths from that folder, with forward slashes.
type Checkout struct {
	dir string
	// git is asked only if a file is looked at.
	git func() (gitref.WorkTree, error)
}

// New returns the checkout of a folder, which need not be in a git repository.
func New(dir string) *Checkout {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return &Checkout{dir, sync.OnceValues(func() (gitref.WorkTree, error) {
		return gitref.ReadWorkTree(context.Background(), dir)
	})}
}

// Refusal says why a file may not be copied, and what to do about it.
type Refusal struct {
	Message, Remedy string
	// Ignored is true if git ignores the file, so that other clones do not have it.
	Ignored bool
}

// Check returns nil if the file may be copied. It also returns nil if there is no such file.
func (c *Checkout) Check(name string) *Refusal {
	full := filepath.Join(c.dir, name)
	resolved, err := filepath.EvalSymlinks(full)
	if err != nil {
		return nil
	}
	target, _ := filepath.Rel(c.dir, resolved)
	git, err := c.git()
	switch {
	case err != nil:
		return &Refusal{Message: fmt.Sprintf("git cannot say whether it ignores %s: %v", name, err),
			Remedy: "install git, or correct what it reports"}
	case ignored(git, name):
		return &Refusal{"git ignores " + name + ", and out/ would publish it",
			"add the file to git or, if it is private, make it a secret", true}
	case !filepath.IsLocal(target):
		return &Refusal{Message: name + " is a link that leads out of the project",
			Remedy: "keep the file itself in the project"}
	case ignored(git, filepath.ToSlash(target)):
		return &Refusal{Message: name + " is a link to a file that git ignores, and out/ would publish that file",
			Remedy: "add the file to git or, if it is private, make it a secret"}
	case slices.Contains(strings.Split(filepath.ToSlash(target), "/"), ".git"):
		return &Refusal{Message: name + " is one of git's own files, which may hold a login",
			Remedy: "copy what the server needs into a file of the project"}
	case git.Links[filepath.ToSlash(target)]:
		return &Refusal{Message: name + " is a link in git, but this checkout has only the link's path in its place",
			Remedy: "clone with `git clone -c core.symlinks=true`, or replace the link with the file itself"}
	case isLFSPointer(resolved):
		return &Refusal{Message: name + " is a Git LFS pointer, and not the file itself",
			Remedy: "run `git lfs pull`; in CI, check out with lfs: true"}
	}
	return nil
}

func ignored(git gitref.WorkTree, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if git.Ignored[name] {
			return true
		}
	}
	return false
}

func isLFSPointer(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false // whoever reads the file reports that
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64))
	return bytes.HasPrefix(start, []byte("version https://git-lfs.github.com/spec/"))
}
