//go:build integration

package cleanup_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fleetgen/pkg/gen/cleanup"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/testing/clustertest"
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
	withoutCasual = clustertest.Europe + ranked
	withCasual    = withoutCasual + casual
)

// stage is a project that has committed and deployed the fleets ranked and casual.
type stage struct {
	*clustertest.Stage
	options cleanup.Options
}

func TestCleanup(t *testing.T) {
	server := apiservertest.Start(t,
		"Fleet", "GameServerSet", "GameServer", "FleetAutoscaler", "Application", "AppProject")
	for name, test := range map[string]func(*stage){
		"dry run": dryRun, "matches": waitsForMatches, "idle servers": waitsForIdleServers, "race": losesNoRace,
		"lone server": loneServer, "neighbours": sparesNeighbours, "foreign autoscaler": foreignAutoscaler,
		"in use": waitsUntilUnused, "data": keepsData,
		"uncommitted": uncommitted, "unpushed": unpushed, "stale clone": staleClone, "no commit": noCommit,
		"new commit": newCommitDuringTheWait,
		"left git":   leftGit, "new address": newAddress, "no context": noContext, "argo": argoStillSyncs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &stage{clustertest.New(t, server, withCasual), cleanup.Options{Kubeconfig: server.Kubeconfig, Yes: true}}
			s.Autoscale("casual", 2)
			test(s)
		})
	}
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
	s.Commit(withoutCasual)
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
	s.Commit(withoutCasual)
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
	if result.Unfinished() || s.Get(s.FleetPath("casual-trial")) != nil {
		s.Errorf("something is left: %+v", result)
	}
}

func waitsForIdleServers(s *stage) {
	s.Run("casual", "Ready", "Starting")
	s.Commit(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Drain, "0 in use, 2 idle")
	s.expectSize("casual", "0")
}

// losesNoRace scales the Fleet up and starts a match just before each deletion reaches the API server.
func losesNoRace(s *stage) {
	s.Commit(withoutCasual)
	transport, err := rest.TransportFor(s.Server.Config)
	s.Must(err)
	address, err := url.Parse(s.Server.Config.Host)
	s.Must(err)
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.Transport = transport
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete && r.URL.Path == s.FleetPath("casual") {
			s.Patch(s.FleetPath("casual"), `spec: {replicas: 1}`)
			s.Run("casual", "Allocated")
		}
		forward.ServeHTTP(w, r)
	}))
	s.Cleanup(proxy.Close)
	s.addContext("proxy", proxy.URL)
	s.Commit(withoutCasual + `regions: eu: clusters: main: context: "proxy"`)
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

func loneServer(s *stage) {
	server := s.Apply(`{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: lone}, status: {state: Allocated},
		spec: {template: {spec: {containers: [{name: game, image: game}]}}}}`)
	s.Track(server, s.Application)
	s.expect(s.clean(), "GameServer lone", cleanup.Wait, "it is Allocated")
	s.Patch(server.Path, `status: {state: Ready}`)
	s.expect(s.clean(), "GameServer lone", cleanup.Delete, "")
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
	if found := s.clean().Clusters[0].Objects; len(found) > 0 {
		s.Errorf("cleanup took these for the project's: %+v", found)
	}
	for _, name := range []string{"by-hand", "theirs", "copied", "ranked", "casual"} {
		s.expectSize(name, "2")
	}
}

func foreignAutoscaler(s *stage) {
	theirs := s.Apply(`{apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: theirs},
		spec: {fleetName: casual, policy: {type: Buffer, buffer: {bufferSize: 1, maxReplicas: 5}}}}`)
	s.Commit(withoutCasual)
	s.expect(s.clean(), "Fleet casual", cleanup.Wait, "the FleetAutoscaler theirs would scale it up")
	s.expectSize("casual", "2")
	if s.Get(theirs.Path) == nil {
		s.Error("a neighbour's autoscaler was deleted")
	}
}

func waitsUntilUnused(s *stage) {
	config := func(name string) string {
		return withoutCasual + `objects: ` + name + `: {apiVersion: "v1", kind: "ConfigMap", data: A: "1"}
			fleets: ranked: env: A: configMapKeyRef: {name: "` + name + `", key: "A"}`
	}
	s.Commit(config("old"))
	s.Deploy()
	set := s.Run("ranked", "Allocated")
	s.Commit(config("new"))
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

func keepsData(s *stage) {
	claim := s.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: world},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	s.Track(claim, s.Application)
	result := s.clean()
	s.expect(result, "PersistentVolumeClaim world", cleanup.Keep, "may hold data")
	if s.Get(claim.Path).Has("metadata", "deletionTimestamp") || result.Unfinished() {
		s.Errorf("got %+v", result)
	}
}
