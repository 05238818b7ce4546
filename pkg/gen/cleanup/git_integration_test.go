//go:build integration

package cleanup_test

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"fleetgen/pkg/gen/cleanup"
	"fleetgen/pkg/gen/internal/testing/clustertest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// expectError checks that cleanup does not start, and that it leaves the fleet casual alone.
func (s *stage) expectError(text string) {
	s.Helper()
	if _, _, err := cleanup.Run(s.Context(), s.Project, s.options); err == nil || !strings.Contains(err.Error(), text) {
		s.Errorf("got %v, want %q", err, text)
	}
	s.expectSize("casual", "2")
}

func (s *stage) addRemote() string {
	remote := s.TempDir()
	projecttest.Git(s.T, remote, "init", "--quiet", "--bare", "--initial-branch=main")
	s.Git("remote", "add", "origin", remote)
	s.Git("push", "--quiet", "origin", "main")
	return remote
}

func uncommitted(s *stage) {
	s.options.Wait = time.Hour // waiting would not help, so it returns at once
	s.Generate(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "the last commit still has it")
	s.Git("switch", "--quiet", "--create", "proposal")
	s.Commit(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "which Argo CD follows")
	s.expectSize("casual", "2")
}

func unpushed(s *stage) {
	s.addRemote()
	s.Commit(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "push or pull first")
	s.expectSize("casual", "2")
	s.Git("push", "--quiet", "origin", "main")
	s.expect(s.clean(), "Fleet casual", cleanup.Delete, "")
}

// staleClone has a colleague bring the fleet back, in a commit that this clone has not fetched.
func staleClone(s *stage) {
	s.Commit(withoutCasual)
	remote, colleague := s.addRemote(), s.TempDir()
	projecttest.Git(s.T, colleague, "clone", "--quiet", remote, ".")
	projecttest.Git(s.T, colleague, "revert", "--no-edit", "HEAD")
	projecttest.Git(s.T, colleague, "push", "--quiet")
	s.expectError("run `git pull`")
	s.Must(os.RemoveAll(remote))
	s.expectError("ask origin which commit Argo CD follows")
}

// newCommitDuringTheWait brings a fleet back and adds another, while cleanup waits for the first one's match.
func newCommitDuringTheWait(s *stage) {
	s.Run("casual", "Allocated")
	s.Commit(withoutCasual)
	s.options.Wait = 3 * time.Minute
	done := make(chan *cleanup.Result)
	go func() {
		result, _, _ := cleanup.Run(s.Context(), s.Project, s.options)
		done <- result
	}()
	for s.Get(s.FleetPath("casual")).Str("spec", "replicas") != "0" {
		select {
		case result := <-done:
			s.Fatalf("cleanup ended with %+v before it had drained the Fleet", result)
		case <-time.After(100 * time.Millisecond):
		}
	}
	s.Commit(withCasual + strings.Replace(ranked, "ranked", "duel", 1))
	s.Deploy()
	s.Autoscale("casual", 2)
	if result := <-done; !strings.Contains(result.Clusters[0].Error, "during this run") {
		s.Errorf("got %+v", result)
	}
	s.expectSize("casual", "2")
	s.expectSize("duel", "2")
}

func noCommit(s *stage) {
	s.Git("rm", "--quiet", "-r", "out")
	projecttest.Commit(s.T, s.Project.Root)
	s.expectError("has no out/")
	s.Must(os.RemoveAll(filepath.Join(s.Project.Root, ".git")))
	s.Git("init", "--quiet")
	s.expectError("there is none")
}

const (
	queue = `services: queue: image: "r.example.com/queue:1"` + "\n"
	// elsewhere is a project whose only region is another one, on the same API server.
	elsewhere = `regions: us: clusters: main: server: "SERVER"` + "\n" + ranked
)

// leftGit retires a region whose server is one that only its context, in an old commit, can reach.
func leftGit(s *stage) {
	s.Commit(`regions: eu: clusters: main: {server: "https://eu.example.com", context: "fleetgen-apiserver"}` + "\n" +
		ranked + casual + queue)
	s.Deploy()
	s.Git("checkout", "--quiet", "--orphan", "fresh") // forgets the commit in which eu had the real address
	projecttest.Commit(s.T, s.Project.Root)
	s.Git("branch", "--move", "--force", "main")
	set := s.Run("ranked", "Allocated")
	s.Commit(elsewhere)

	s.options.Regions = []string{"eu"}
	result := s.clean()
	s.expect(result, "Fleet casual", cleanup.Delete, "")
	s.expect(result, "Fleet ranked", cleanup.Drain, "1 in use")
	s.expect(result, "Deployment queue", cleanup.Wait, "the Fleets go first")
	s.expect(result, "ServiceAccount agones-sdk", cleanup.Wait, "the Fleets go first")

	s.Must(s.Client.Delete(s.Context(), s.ServerPath(set, 0)))
	s.Must(s.Client.Delete(s.Context(), s.Path("agones.dev/v1", "gameserversets", set)))
	s.Apply(`{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: theirs}, spec: %s}`,
		s.Get(s.FleetPath("ranked")).Get("spec").JSON())
	result = s.clean()
	s.expect(result, "Deployment queue", cleanup.Delete, "")
	s.expect(result, "RoleBinding agones-sdk-access", cleanup.Wait, "Fleet/theirs uses it")

	s.Must(s.Client.Delete(s.Context(), s.FleetPath("theirs")))
	if result = s.clean(); result.Unfinished() || s.Get(s.Path("v1", "serviceaccounts", "agones-sdk")) != nil {
		s.Errorf("something is left: %+v", result)
	}
}

// newAddress gives a cluster a second address. The first then seems to have left git, with all its Fleets.
func newAddress(s *stage) {
	address := strings.Replace(s.Server.Config.Host, "127.0.0.1", "localhost", 1)
	s.Commit(strings.Replace(withCasual, "SERVER", address, 1))
	result, _, err := cleanup.Run(s.Context(), s.Project, s.options)
	if err != nil || !strings.Contains(result.Clusters[1].Error, "cannot tell whether this is also eu/main") {
		s.Errorf("without a context for the new address: %v %+v", err, result)
	}
	s.addContext("renamed", address)
	for _, c := range s.clean().Clusters {
		if len(c.Objects) > 0 {
			s.Errorf("%s has leftovers: %+v", c.Server, c.Objects)
		}
	}
	s.expectSize("casual", "2")
}

func noContext(s *stage) {
	s.Commit(withCasual + `regions: us: clusters: main: server: "https://us.example.com"`)
	if result, _, _ := cleanup.Run(s.Context(), s.Project, s.options); !result.Broken() {
		s.Errorf("a cluster with no context gave %+v", result)
	}
	s.Commit(withCasual)
	if note := s.clean().Clusters[1].Note; !strings.Contains(note, "has left git") {
		s.Errorf("a cluster that left git and the kubeconfig has the note %q", note)
	}
}

func argoStillSyncs(s *stage) {
	s.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}`)
	destination := `{server: "` + s.Server.Config.Host + `", namespace: ` + s.Namespace + `}`
	project := s.Apply(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: %s, namespace: argocd},
		spec: {sourceRepos: [%q], destinations: [%s]}}`, s.Namespace, clustertest.GitURL, destination)
	app := s.Apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd},
		spec: {project: %s, destination: %s}}`, s.Application, s.Namespace, destination)
	s.Commit(elsewhere + `project: argocd: context: "fleetgen-apiserver"`)
	result := s.clean()
	s.expect(result, "Fleet casual", cleanup.Wait, "Argo CD still has the Application")
	s.expect(result, "AppProject "+s.Namespace, cleanup.Wait, "an Application is still in it")
	s.expectSize("casual", "2")

	s.Must(s.Client.Delete(s.Context(), app.Path))
	s.expect(s.clean(), "Fleet casual", cleanup.Delete, "")
	if s.Get(project.Path) != nil {
		s.Error("the AppProject is left")
	}
}
