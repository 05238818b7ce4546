package gen

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/scaffold"
)

// describe fills in a new project from its folder and the git repository around it.
func (p *Project) describe(ctx context.Context, name, gitURL string) scaffold.Project {
	project := scaffold.Project{Versions: manifest.Versions{Agones: manifest.DefaultAgonesVersion, Kubernetes: manifest.DefaultKubernetesVersion}}
	folder := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(filepath.Base(p.Root)), "-")
	project.Name = cmp.Or(name, strings.Trim(folder[:min(len(folder), 24)], "-"), "game")

	var remote, branch string
	var inGit bool
	if project.GitPath, inGit = GitPath(p.Root); inGit {
		ask := func(args ...string) string {
			cmd := exec.CommandContext(ctx, "git", args...)
			cmd.Dir = filepath.Join(p.Root, toGitRoot(project.GitPath))
			answer, _ := cmd.Output() // with no answer, a placeholder stands
			return strings.TrimSpace(string(answer))
		}
		remote = ask("config", "--get", "remote.origin.url")
		branch = strings.TrimPrefix(ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD"), "origin/")
		if current := ask("symbolic-ref", "--short", "HEAD"); current == "master" {
			branch = cmp.Or(branch, current)
		}
	}
	project.GitURL, project.Revision = cmp.Or(gitURL, publicRemote(remote), placeholderGitURL), cmp.Or(branch, "main")
	return project
}

// publicRemote returns a remote's URL without any credentials, or "" for one that Argo CD could not reach.
func publicRemote(remote string) string {
	u, err := url.Parse(remote)
	switch {
	case err != nil && strings.Contains(remote, "@") && !strings.Contains(remote, "://"), err == nil && u.Scheme == "ssh":
		return remote
	case err == nil && strings.HasPrefix(u.Scheme, "http"):
		u.User = nil
		return u.String()
	}
	return ""
}

// surroundings returns the editor support and the CI workflow, less what is there already.
func (p *Project) surroundings(project scaffold.Project) []manifest.File {
	workflow := project.Workflow()
	workflow.Path = path.Join(toGitRoot(project.GitPath), workflow.Path)
	return append(p.absent(append(scaffold.EditorSupport(), workflow)), scaffold.SchemaCopy()...)
}

func toGitRoot(gitPath string) string {
	if gitPath == "" {
		return "."
	}
	return strings.Repeat("../", strings.Count(gitPath, "/")+1)
}

// absent returns those of files that do not exist yet.
func (p *Project) absent(files []manifest.File) []manifest.File {
	return slices.DeleteFunc(files, func(f manifest.File) bool {
		_, err := os.Lstat(filepath.Join(p.Root, f.Path))
		return err == nil
	})
}
