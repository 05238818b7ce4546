package validate

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/source"
)

// repository works out which repoURLs mean the checkout that holds a folder, and where that checkout starts.
//
// A URL that is one of git's remotes certainly does. A fork, a mirror or a copy has other remotes or none,
// so a URL also counts once a path that goes with it turns out to exist here.
type repository struct {
	reading source.Options
	// folder is the one that the user named.
	folder string
	// gitRoot is empty outside a git checkout. Every folder here is spelt from the path that the user gave.
	gitRoot string
	remotes []string
	// candidates are the folders at which the checkout may start.
	candidates []string
	// roots has the folder that each known URL stands for.
	roots map[string]string
}

func newRepository(reading source.Options, folder string) *repository {
	r := &repository{reading: reading, folder: folder, roots: map[string]string{}}
	upToWorkingDir := 1
	for dir := folder; r.gitRoot == ""; dir = filepath.Join(dir, "..") {
		abs := reading.Abs(dir)
		r.candidates = append(r.candidates, dir)
		if _, err := os.Stat(filepath.Join(abs, ".git")); err == nil {
			r.gitRoot = dir
		} else if abs == reading.Abs(".") {
			upToWorkingDir = len(r.candidates)
		}
		if abs == filepath.Dir(abs) {
			break
		}
	}
	if r.gitRoot == "" {
		r.candidates = r.candidates[:upToWorkingDir]
		return r
	}
	r.remotes = remotesOf(reading.Abs(r.gitRoot))
	for _, url := range r.remotes {
		r.roots[url] = r.gitRoot
	}
	slices.Reverse(r.candidates)
	return r
}

// remotesOf returns the remotes that are on a server. Without git there are none.
func remotesOf(dir string) []string {
	config := filepath.Join(dir, ".git")
	listed, _ := exec.Command("git", "--git-dir", config, "config", "--get-regexp", `^remote\..*\.url$`).Output()
	var remotes []string
	for line := range strings.Lines(string(listed)) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(url, "@") || strings.Contains(url, "://") && !strings.HasPrefix(url, "file:") {
			remotes = append(remotes, plainURL(url))
		}
	}
	return remotes
}

var urlParts = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+/|:|/)?(.*?)(?:\.git)?/*$`)

// plainURL leaves the host and the path, so that the HTTPS and SSH addresses of one repository are equal.
func plainURL(url string) string {
	return urlParts.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
}

// isRemote reports whether git itself says that a URL is this checkout.
func (r *repository) isRemote(url string) bool { return slices.Contains(r.remotes, plainURL(url)) }

// root returns the folder that a URL stands for, or "".
func (r *repository) root(url string) string { return r.roots[plainURL(url)] }

// absoluteRoot is root as an absolute path.
func (r *repository) absoluteRoot(url string) string {
	if r.root(url) == "" {
		return ""
	}
	return r.reading.Abs(r.root(url))
}

// learn ties a URL to the first candidate that holds what an Application expects there.
func (r *repository) learn(url string, holds func(fs.FS) bool) {
	url = plainURL(url)
	sameName := func(remote string) bool { return path.Base(remote) == path.Base(url) }
	for _, dir := range r.candidates {
		// A checkout of one repository is no copy of another that has a different name.
		other := dir == r.gitRoot && len(r.remotes) > 0 && !slices.ContainsFunc(r.remotes, sameName)
		if r.roots[url] == "" && !other && holds(os.DirFS(r.reading.Abs(dir))) {
			r.roots[url] = dir
		}
	}
}

// learnFrom looks for the folders that an Application syncs. Every repository has a root, so that proves nothing.
func (r *repository) learnFrom(spec *argocd.ApplicationSpec) {
	for _, s := range source.Of(spec) {
		if name := path.Clean(s.Path); name != "." && s.Chart == "" {
			r.learn(s.RepoURL, func(fsys fs.FS) bool {
				info, err := fs.Stat(fsys, name)
				return err == nil && info.IsDir()
			})
		}
	}
}

// expand runs an ApplicationSet's generators, and returns the absolute paths of the files that gave parameters too.
func (r *repository) expand(set *argocd.ApplicationSet) (expansion *appset.Expansion, files []string) {
	root := ""
	expansion = appset.Inspect(set, func(g *argocd.GitGenerator) fs.FS {
		r.learn(g.RepoURL, func(fsys fs.FS) bool { return len(appset.Matches(fsys, g)) > 0 })
		if r.root(g.RepoURL) == "" {
			return nil
		}
		root = r.absoluteRoot(g.RepoURL)
		return os.DirFS(root)
	})
	for _, name := range expansion.Files {
		files = append(files, filepath.Join(root, name))
	}
	return expansion, files
}
