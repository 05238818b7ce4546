//go:build integration

package cleanup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fleetgen/pkg/gen/cleanup"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/testing/clustertest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

const (
	ranked = `fleets: ranked: {image: "r.example.com/server:1", ports: game: containerPort: 7777, replicas: 2}
`
	casual = `fleets: casual: {
		image: "r.example.com/server:1"
		ports: game: containerPort: 7777
		autoscaler: buffer: {bufferSize: 2, maxReplicas: 10}
	}
`
	argo          = `project: argocd: context: "fleetgen-apiserver"` + "\n"
	withoutCasual = argo + clustertest.Europe + ranked
	withCasual    = withoutCasual + casual
)

// stage is a project that has committed and deployed the fleets ranked and casual.
type stage struct {
	*clustertest.Stage
	options cleanup.Options
	// app is the live Application, and tracked holds every object that it has had.
	app     clustertest.Object
	tracked map[resource]bool
}

type resource struct{ group, kind, name string }

func TestCleanup(t *testing.T) {
	server := apiservertest.Start(t,
		"Fleet", "GameServerSet", "GameServer", "FleetAutoscaler", "Application", "AppProject")
	for name, test := range map[string]func(*stage){
		"dry run": dryRun, "matches": waitsForMatches, "race": losesNoRace, "neighbours": sparesNeighbours,
		"in use": waitsUntilUnused, "unpushed": unpushed, "fork": staleFork, "not synced": notSynced,
		"left git": leftGit, "new address": newAddress, "no context": noContext, "argo": argoStillSyncs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &stage{Stage: clustertest.New(t, server, withCasual), tracked: map[resource]bool{}}
			s.options = cleanup.Options{Kubeconfig: server.Kubeconfig, Yes: true}
			s.Autoscale("casual", 2)
			s.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}`)
			s.compare()
			test(s)
		})
	}
}

// push commits the input, and lets Argo CD see it.
func (s *stage) push(input string) {
	s.Helper()
	s.Commit(input)
	s.compare()
}

// compare writes the Application as Argo CD would after a sync of out/.
func (s *stage) compare() {
	s.Helper()
	wanted := map[resource]bool{}
	for _, o := range s.Objects() {
		r := resource{o.GroupKind().Group, o.Kind, o.Name}
		wanted[r], s.tracked[r] = true, true
	}
	var resources []string
	for r := range s.tracked {
		state := "status: OutOfSync, requiresPruning: true"
		if wanted[r] {
			state = "status: Synced"
		}
		resources = append(resources,
			fmt.Sprintf("{group: %q, kind: %s, name: %s, namespace: %s, %s}", r.group, r.kind, r.name, s.Namespace, state))
	}
	s.app = s.Apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd},
		spec: {project: %s, destination: {server: %q, namespace: %[2]s}},
		status: {sync: {status: Synced}, resources: [%[4]s],
			operationState: {phase: Succeeded, operation: {}, startedAt: "2030-01-01T00:00:00Z"}}}`,
		s.Application, s.Namespace, s.Server.Config.Host, strings.Join(resources, ", "))
}

func (s *stage) clean() *cleanup.Result {
	s.Helper()
	result, findings, err := cleanup.Run(s.Context(), s.Project, s.options)
	if result == nil || err != nil || result.Broken() {
		s.Fatalf("cleanup: %v %+v %+v", err, findings, result)
	}
	return result
}

// expect checks what a run did with an object, given as "Kind name", and some text of its reason.
func (s *stage) expect(result *cleanup.Result, object string, action cleanup.Action, reason string) {
	s.Helper()
	for _, c := range result.Clusters {
		for _, item := range c.Objects {
			if item.Kind+" "+item.Name == object && item.Action == action && strings.Contains(item.Reason, reason) {
				return
			}
		}
	}
	s.Fatalf("%s: want %s and %q in %+v", object, action, reason, result.Clusters)
}

// expectSize checks a live Fleet's replicas. A Fleet that is gone has "".
func (s *stage) expectSize(fleet, want string) {
	s.Helper()
	if got := s.Get(s.FleetPath(fleet)).Str("spec", "replicas"); got != want {
		s.Fatalf("the Fleet %s has the size %q, want %q", fleet, got, want)
	}
}

func dryRun(s *stage) {
	s.Run("casual", "Ready")
	s.push(withoutCasual)
	s.options.Yes = false
	result := s.clean()
	s.expect(result, "FleetAutoscaler casual", cleanup.Delete, "")
	s.expect(result, "Fleet casual", cleanup.Drain, "0 in use, 1 idle")
	s.expectSize("casual", "2")
	if s.Get(s.Path(agones.AutoscalingVersion, "fleetautoscalers", "casual")) == nil {
		s.Error("a dry run deleted the autoscaler")
	}
}

func waitsForMatches(s *stage) {
	set := s.Run("casual", "Allocated", "Reserved")
	s.push(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Drain, "2 in use")
	s.expectSize("casual", "0")
	if size := s.Get(s.Path(agones.Version, "gameserversets", set)).Str("spec", "replicas"); size != "0" {
		s.Errorf("the set still wants %s servers", size)
	}
	s.Patch(s.ServerPath(set, 0), `status: {state: Shutdown}`)
	s.expect(s.clean(), "Fleet casual", cleanup.Drain, "1 in use")

	s.Patch(s.ServerPath(set, 1), `status: {state: Shutdown}`)
	result := s.clean()
	s.expect(result, "Fleet casual", cleanup.Delete, "")
	s.expectSize("casual", "")
	s.expectSize("ranked", "2")
	if result.Unfinished() {
		s.Errorf("something is left: %+v", result)
	}
}

// losesNoRace scales the Fleet up and starts a match just before the deletion reaches the API server.
func losesNoRace(s *stage) {
	s.push(withoutCasual)
	var once sync.Once
	transport, err := rest.TransportFor(s.Server.Config)
	s.Must(err)
	address, err := url.Parse(s.Server.Config.Host)
	s.Must(err)
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.Transport = transport
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete && r.URL.Path == s.FleetPath("casual") {
			once.Do(func() {
				s.Patch(s.FleetPath("casual"), `spec: {replicas: 1}`)
				s.Run("casual", "Allocated")
			})
		}
		forward.ServeHTTP(w, r)
	}))
	s.Cleanup(proxy.Close)
	s.addContext("proxy", proxy.URL)
	s.push(withoutCasual + `regions: eu: clusters: main: context: "proxy"`)
	s.expect(s.clean(), "Fleet casual", cleanup.Drain, "1 in use")
	s.expectSize("casual", "0")
}

// addContext adds to the kubeconfig a context for another address of the API server.
func (s *stage) addContext(name, address string) {
	config, err := clientcmd.LoadFromFile(s.options.Kubeconfig)
	s.Must(err)
	cluster, context := *config.Clusters[config.CurrentContext], *config.Contexts[config.CurrentContext]
	cluster.Server, context.Cluster = address, name
	config.Clusters[name], config.Contexts[name] = &cluster, &context
	s.options.Kubeconfig = filepath.Join(s.TempDir(), "config")
	s.Must(clientcmd.WriteToFile(*config, s.options.Kubeconfig))
}

func sparesNeighbours(s *stage) {
	fleet := func(name string) clustertest.Object {
		return s.Apply(`{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: %s}, spec: %s}`,
			name, s.Get(s.FleetPath("ranked")).Get("spec").JSON())
	}
	fleet("by-hand")
	s.Track(fleet("theirs"), s.Application+"-two")
	s.Patch(fleet("copied").Path, `metadata: {annotations: {%s: %q}}`,
		live.TrackingAnnotation, s.Get(s.FleetPath("ranked")).Str("metadata", "annotations", live.TrackingAnnotation))
	for _, name := range []string{"by-hand", "theirs", "copied"} { // as if Argo CD's report were about earlier objects
		s.tracked[resource{agones.Group, "Fleet", name}] = true
	}
	s.compare()
	if found := s.clean().Clusters[0].Objects; len(found) > 0 {
		s.Errorf("cleanup took these for the project's: %+v", found)
	}
	for _, name := range []string{"by-hand", "theirs", "copied", "ranked", "casual"} {
		s.expectSize(name, "2")
	}
}

func waitsUntilUnused(s *stage) {
	config := func(name string) string {
		return withoutCasual + `objects: ` + name + `: {apiVersion: "v1", kind: "ConfigMap", data: A: "1"}
			fleets: ranked: env: A: configMapKeyRef: {name: "` + name + `", key: "A"}`
	}
	s.push(config("old"))
	s.Deploy()
	set := s.Run("ranked", "Allocated")
	s.push(config("new"))
	s.expect(s.clean(), "ConfigMap old", cleanup.Wait, "uses it") // as after a failed trial

	s.Deploy()
	s.Must(s.Client.Delete(s.Context(), s.Path(agones.Version, "gameserversets", set)))
	s.expect(s.clean(), "ConfigMap old", cleanup.Wait, "GameServer/"+set+"-0 uses it")
	s.Must(s.Client.Delete(s.Context(), s.ServerPath(set, 0)))
	s.expect(s.clean(), "ConfigMap old", cleanup.Delete, "")
	if s.Get(s.Path("v1", "configmaps", "old")) != nil || s.Get(s.Path("v1", "configmaps", "new")) == nil {
		s.Error("want only the new ConfigMap")
	}
}

func unpushed(s *stage) {
	s.Commit(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "Argo CD still wants it")
	s.compare()
	s.Commit(withCasual)
	s.options.Wait = time.Hour // waiting would not help, so it returns at once
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "push or pull first")
	s.expectSize("casual", "2")
}

// staleFork has never heard of a fleet that the team added, and later took out again.
func staleFork(s *stage) {
	s.push(withCasual + strings.Replace(ranked, "ranked", "duel", 1))
	s.Deploy()
	s.Git("reset", "--quiet", "--hard", "HEAD^")
	s.expect(s.clean(), "Fleet duel", cleanup.Wait, "Argo CD still wants it")
	s.compare()
	s.expect(s.clean(), "Fleet duel", cleanup.Keep, "no commit of out/")
	s.expectSize("duel", "2")
}

func notSynced(s *stage) {
	s.push(withoutCasual)
	s.Patch(s.app.Path, `status: {operationState: {phase: Running}}`)
	if result := s.clean(); !result.Unfinished() || !strings.Contains(result.Clusters[0].Waiting, "is syncing") {
		s.Errorf("got %+v", result)
	}
	s.Must(s.Client.Delete(s.Context(), s.app.Path))
	if result, _, _ := cleanup.Run(s.Context(), s.Project, s.options); !result.Broken() {
		s.Errorf("without an Application: %+v", result)
	}
	s.expectSize("casual", "2")
}

// drain does to both Fleets what the sync of a drain would.
func (s *stage) drain() {
	s.Must(s.Client.Delete(s.Context(), s.Path(agones.AutoscalingVersion, "fleetautoscalers", "casual")))
	s.Patch(s.FleetPath("casual"), `spec: {replicas: 0}`)
	s.Patch(s.FleetPath("ranked"), `spec: {replicas: 0}`)
}

const (
	queue = `services: queue: image: "r.example.com/queue:1"` + "\n"
	// elsewhere is a project whose only region is another one, on the same API server.
	elsewhere = argo + `regions: us: clusters: main: server: "SERVER"` + "\n" + ranked
)

// leftGit retires a region whose server is one that only its context, in an old commit, can reach.
func leftGit(s *stage) {
	s.Commit(argo + `regions: eu: clusters: main: {server: "https://eu.example.com", context: "fleetgen-apiserver"}` +
		"\n" + ranked + casual + queue)
	s.Deploy()
	s.Git("checkout", "--quiet", "--orphan", "fresh") // forgets the commit in which eu had the real address
	projecttest.Commit(s.T, s.Project.Root)
	s.Git("branch", "--move", "--force", "main")
	set := s.Run("ranked", "Allocated")
	s.Commit(elsewhere)
	s.Must(s.Client.Delete(s.Context(), s.app.Path))

	s.options.Regions = []string{"eu"}
	result := s.clean()
	s.expect(result, "Fleet ranked", cleanup.Keep, "it was not drained")
	s.expectSize("ranked", "2")
	s.expectSize("casual", "2")

	s.drain()
	result = s.clean()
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
	s.drain()
	s.Commit(strings.Replace(withCasual, "SERVER", strings.Replace(s.Server.Config.Host, "127.0.0.1", "localhost", 1), 1))
	s.options.Regions = []string{"eu"}
	if old := s.clean().Clusters[1]; !strings.Contains(old.Note, "at another address") {
		s.Errorf("got %+v", old)
	}
	s.expectSize("casual", "0")
}

func noContext(s *stage) {
	s.Commit(withCasual + `regions: us: clusters: main: server: "https://us.example.com"
		regions: eu: clusters: old: server: "https://old.example.com"`)
	s.Commit(withCasual)
	s.options.Regions = []string{"eu"}
	if note := s.clean().Clusters[1].Note; !strings.Contains(note, "has left git") {
		s.Errorf("a cluster that left git and the kubeconfig has the note %q", note)
	}
	s.options.Regions = []string{"us"}
	if result, _, _ := cleanup.Run(s.Context(), s.Project, s.options); !result.Broken() {
		s.Errorf("a region with no context gave %+v", result)
	}
}

func argoStillSyncs(s *stage) {
	project := s.Apply(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: %s, namespace: argocd},
		spec: {sourceRepos: [%q], destinations: [{namespace: %[1]s}]}}`, s.Namespace, clustertest.GitURL)
	s.drain()
	s.Commit(elsewhere)
	s.options.Regions = []string{"eu"}
	if waiting := s.clean().Clusters[0].Waiting; !strings.Contains(waiting, "Argo CD still has the Application") {
		s.Errorf("got %q", waiting)
	}
	s.expectSize("casual", "0")

	s.Must(s.Client.Delete(s.Context(), s.app.Path))
	s.expect(s.clean(), "Fleet casual", cleanup.Delete, "")
	if s.Get(project.Path) != nil {
		s.Error("the AppProject is left")
	}
}
