package ship

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/model"
)

const (
	// mostPushes is how often a commit is made again because someone else pushed first.
	mostPushes = 20
	// mostRefusals is how often a push is tried that fails although nobody else has pushed.
	mostRefusals = 3
	// worktreeName is the folder, inside .git, that ship works in.
	worktreeName = "fleetgen-ship"
)

// branch is the branch that Argo CD follows. ship edits it in a git worktree of its own, which each run makes anew.
// So the remote holds all the state, and a run that is killed leaves the user's checkout as it was.
type branch struct {
	// checkout is the user's project folder. Remotes are reached from there, since their paths may be relative.
	checkout    string
	remote, ref string
	// project is the project in the worktree, which is at the commit tip.
	project  *gen.Project
	worktree string
	tip      string
	lock     *flock.Flock
}

// openBranch makes sure that the checkout holds nothing that the remote lacks. If it succeeds, call close.
func openBranch(ctx context.Context, p *gen.Project, followed model.Git) (*branch, error) {
	path, inGit := gitref.PathFromRoot(p.Root)
	if !inGit {
		return nil, errors.New("ship commits and pushes, so the project must be in a git repository")
	}
	b := &branch{checkout: p.Root}
	changes, err := b.git(ctx, "status", "--porcelain", "--untracked-files=normal", "--", ".")
	if first, _, _ := strings.Cut(changes, "\n"); err != nil || changes != "" {
		return nil, cmp.Or(err, fmt.Errorf("the checkout is not clean (%s): commit and push, or stash", first))
	}
	gitDir, err := b.git(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	b.worktree, b.lock = filepath.Join(gitDir, worktreeName), flock.New(filepath.Join(gitDir, worktreeName+".lock"))
	if locked, err := b.lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New("another ship is running in this clone"))
	}
	b.project = &gen.Project{Root: filepath.Join(b.worktree, path), Limits: p.Limits}
	if err := cmp.Or(b.removeWorktree(), b.addWorktree(ctx, followed)); err != nil {
		return nil, errors.Join(err, b.lock.Unlock())
	}
	return b, nil
}

func (b *branch) addWorktree(ctx context.Context, followed model.Git) (err error) {
	if err := b.find(ctx, followed); err != nil {
		return err
	}
	if b.tip, err = b.fetch(ctx); err != nil {
		return err
	}
	if !b.contains(ctx, b.tip, "HEAD") {
		return fmt.Errorf("the checkout has commits that %s lacks, and Argo CD follows that branch: "+
			"push or merge them first", b)
	}
	_, err = b.git(ctx, "worktree", "add", "--detach", b.worktree, b.tip)
	return err
}

// removeWorktree also removes git's record of the worktree. A run that is killed may leave half a record, which git
// itself will not remove, and with which it fetches nothing.
func (b *branch) removeWorktree() error {
	record := filepath.Join(filepath.Dir(b.worktree), "worktrees", worktreeName)
	return errors.Join(os.RemoveAll(record), os.RemoveAll(b.worktree))
}

// close removes the worktree. It brings the user's checkout up to date, if that is on the branch and git agrees.
func (b *branch) close(ctx context.Context) {
	if current := gitref.Branch(ctx, b.checkout); current == "" || "refs/heads/"+current == b.ref {
		_, _ = b.git(ctx, "merge", "--ff-only", b.tip)
	}
	_ = b.removeWorktree() // or else the next run does
	_ = b.lock.Unlock()
}

func (b *branch) String() string { return b.remote + "/" + strings.TrimPrefix(b.ref, "refs/heads/") }

func (b *branch) git(ctx context.Context, args ...string) (string, error) {
	return gitref.Run(ctx, b.checkout, args...)
}

func (b *branch) contains(ctx context.Context, commit, ancestor string) bool {
	_, err := b.git(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// find takes the remote that has the project's URL, or else origin. It never contacts an address that the clone lacks.
func (b *branch) find(ctx context.Context, followed model.Git) error {
	listing, err := b.git(ctx, "remote")
	remotes := strings.Fields(listing)
	if slices.Contains(remotes, "origin") {
		b.remote = "origin"
	}
	for _, remote := range remotes {
		if url, _ := b.git(ctx, "remote", "get-url", "--", remote); url == followed.URL {
			b.remote = remote
		}
	}
	if b.remote == "" {
		return cmp.Or(err, fmt.Errorf("ship has nowhere to push: add the remote origin, for %s", followed.URL))
	}
	b.ref = "refs/heads/" + strings.TrimPrefix(followed.Revision, "refs/heads/")
	if followed.Revision == "" || followed.Revision == "HEAD" {
		listing, err = b.git(ctx, "ls-remote", "--symref", "--end-of-options", b.remote, "HEAD")
		b.ref, _, _ = strings.Cut(strings.TrimPrefix(listing, "ref: "), "\t")
	}
	return err
}

// fetch returns the commit at the tip of the remote's branch, with its whole history.
func (b *branch) fetch(ctx context.Context) (tip string, err error) {
	listing, err := b.git(ctx, "ls-remote", "--end-of-options", b.remote, b.ref)
	if tip, _, _ = strings.Cut(listing, "\t"); err != nil || tip == "" {
		return "", cmp.Or(err, fmt.Errorf("there is no branch %s to push to: set project.git.revision to a branch", b))
	}
	if tip != b.tip {
		args := []string{"fetch", "--quiet", "--no-tags", "--refmap="}
		if gitref.IsShallow(ctx, b.checkout) {
			args = append(args, "--unshallow")
		}
		_, err = b.git(ctx, append(args, "--end-of-options", b.remote, b.ref)...)
	}
	return tip, err
}

// update puts the worktree at the remote's tip, and drops whatever it held.
func (b *branch) update(ctx context.Context) error {
	tip, err := b.fetch(ctx)
	if err != nil {
		return err
	}
	b.tip = tip
	if _, err = gitref.Run(ctx, b.worktree, "reset", "--quiet", "--hard", tip); err == nil {
		_, err = gitref.Run(ctx, b.worktree, "clean", "--quiet", "--force", "-dx")
	}
	return err
}

// publish runs edit at the remote's tip, and pushes the result as one commit with the message that edit returns.
// An empty message pushes nothing. If someone else has pushed first, edit runs again on the new tip.
func (b *branch) publish(ctx context.Context, edit func() (message string, err error)) error {
	refusals := 0
	for range mostPushes {
		if err := b.update(ctx); err != nil {
			return err
		}
		message, err := edit()
		if err != nil || message == "" {
			return err
		}
		commit, err := b.commit(ctx, message)
		if err != nil {
			return err
		}
		if _, err = b.git(ctx, "push", "--quiet", "--end-of-options", b.remote, commit+":"+b.ref); err == nil {
			b.tip = commit
			return nil
		}
		switch tip, _ := b.fetch(ctx); {
		case tip != "" && b.contains(ctx, tip, commit): // only the answer was lost
			b.tip = commit
			return nil
		case tip == "" || tip == b.tip:
			if refusals++; refusals == mostRefusals {
				return err
			}
		}
	}
	return fmt.Errorf("others pushed to %s first, %d times in a row", b, mostPushes)
}

func (b *branch) commit(ctx context.Context, message string) (string, error) {
	// Only fleetgen has written here. A .gitignore line such as release/ must not keep a part of that out of the commit.
	if _, err := gitref.Run(ctx, b.project.Root, "add", "--all", "--force", "."); err != nil {
		return "", err
	}
	if _, err := gitref.Run(ctx, b.worktree, "commit", "--quiet", "--allow-empty", "--message", message); err != nil {
		return "", err
	}
	return gitref.Resolve(ctx, b.worktree, "HEAD")
}
