package scaffold

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
)

// PlaceholderGitURL stands until the project has a remote.
const PlaceholderGitURL = "https://replace-me.invalid/deploy.git"

// Describe fills in a new project from its folder and the git repository around it.
func Describe(ctx context.Context, root, name, gitURL string) Project {
	project := Project{
		Versions: manifest.Versions{Agones: manifest.DefaultAgonesVersion, Kubernetes: manifest.DefaultKubernetesVersion},
	}
	folder := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(filepath.Base(root)), "-")
	project.Name = cmp.Or(name, strings.Trim(folder[:min(len(folder), 24)], "-"), "game")

	var remote, branch string
	var inGit bool
	if project.GitPath, inGit = gitref.PathFromRoot(root); inGit {
		ask := func(args ...string) string {
			answer, _ := gitref.Run(ctx, filepath.Join(root, toGitRoot(project.GitPath)), args...)
			return answer // with no answer, a placeholder stands
		}
		remote = ask("config", "--get", "remote.origin.url")
		branch = mainBranch(ask)
	}
	project.GitURL, project.Revision = cmp.Or(gitURL, publicRemote(remote), PlaceholderGitURL), cmp.Or(branch, "main")
	return project
}

// mainBranch finds the branch that Argo CD should follow. Only a clone knows its remote's default branch.
// Elsewhere a usual name counts, then the remote's only branch, and then the branch that is checked out.
func mainBranch(ask func(args ...string) string) string {
	if head := ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD"); head != "" {
		return strings.TrimPrefix(head, "origin/")
	}
	current := ask("symbolic-ref", "--short", "HEAD")
	remote := strings.Fields(ask("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin"))
	local := strings.Fields(ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"))
	for _, branches := range [][]string{{current}, remote, local} {
		for _, usual := range []string{"main", "master", "trunk"} {
			if slices.Contains(branches, usual) {
				return usual
			}
		}
	}
	if len(remote) == 1 {
		return remote[0]
	}
	return current
}

// publicRemote returns a remote's URL without any credentials, or "" for one that Argo CD could not reach.
func publicRemote(remote string) string {
	u, err := url.Parse(remote)
	switch {
	case err != nil && strings.Contains(remote, "@") && !strings.Contains(remote, "://"):
		return remote // as in git@example.com:arena.git
	case err != nil || !slices.Contains([]string{"http", "https", "ssh"}, u.Scheme):
		return ""
	}
	public := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
	if u.Scheme == "ssh" && u.User != nil {
		public.User = url.User(u.User.Username())
	}
	return public.String()
}

// SupportFiles returns the editor support and the CI workflows, less what the project at root has already.
func (p Project) SupportFiles(root string) []manifest.File {
	return append(Absent(root, append(EditorSupport(root), p.Workflows()...)), SchemaCopy(root)...)
}

func toGitRoot(gitPath string) string {
	if gitPath == "" {
		return "."
	}
	return strings.Repeat("../", strings.Count(gitPath, "/")+1)
}

// Absent returns those of files that do not exist under root yet.
func Absent(root string, files []manifest.File) []manifest.File {
	return slices.DeleteFunc(files, func(f manifest.File) bool { return Exists(root, f) })
}

// Exists reports whether the project at root already has a file at this path.
func Exists(root string, file manifest.File) bool {
	_, err := os.Lstat(filepath.Join(root, file.Path))
	return err == nil
}
