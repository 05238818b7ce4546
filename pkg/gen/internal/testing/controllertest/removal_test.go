//go:build controllers && linux

package controllertest

import (
	"strings"
	"testing"
	"time"
)

// arena is a second fleet, for scenarios that retire the first.
const arena = `fleets: arena: {
	image: "registry.example.com/game/server:1"
	ports: game: containerPort: 7777
	resources: requests: {cpu: "1", memory: "512Mi"}
	replicas: 2
}`

func TestFleetIsDrainedAndThenRemoved(t *testing.T) {
	s := suite.New(t, arena)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()

	s.Fleetgen("region", "drain", "eu", "--fleet", "game")
	s.Push()
	s.Eventually("the Ready servers are gone", game.HasReady(0))
	s.WaitSynced()
	if game.Region.Has("fleetautoscaler/game") {
		t.Error("the drained fleet still has its autoscaler")
	}
	match.End()
	s.Eventually("the fleet is empty", func() bool { return len(game.Servers()) == 0 })

	s.Fleetgen("region", "remove", "eu", "--fleet", "game")
	s.Push()
	s.WaitSynced()
	s.Eventually("the other fleet runs on", s.Fleet("arena").HasReady(2))
}

func TestRenamedFleetKeepsItsMatch(t *testing.T) {
	s := suite.New(t)
	s.Install()
	s.Fleet("game").StartMatch()

	s.Edit(`fleets: game: name: "arena"`)
	s.Fleetgen("generate", "--allow-disruption")
	s.Commit()
	s.Region("eu").Refresh()
	s.Eventually("the new Fleet is up", s.Fleet("arena").Runs("1"))
	s.WaitSynced()
}

func TestRemovedRegionKeepsItsMatch(t *testing.T) {
	s := suite.New(t, noTrial, `regions: us: clusters: main: server: "`+MainServer+`"`)
	s.Install()
	us := s.Region("us")
	match := us.Fleet("game").StartMatch()

	s.Fleetgen("region", "drain", "us")
	s.Push()
	s.Eventually("the Ready servers are gone", us.Fleet("game").HasReady(0))
	s.Fleetgen("region", "remove", "us")
	s.Push()
	s.Eventually("the Application is gone", func() bool { return us.Application().Name == "" })
	s.Throughout(10*time.Second, "the match goes on", match.Running)
}

func TestDeletingTheApplicationSetLeavesTheFleets(t *testing.T) {
	s := suite.New(t, noTrial)
	s.Install()
	game := s.Fleet("game")
	match := game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Kubectl("--namespace=argocd", "delete", "applicationset", s.Name)
	s.Eventually("the Application is gone", func() bool { return len(s.Applications()) == 0 })
	s.Throughout(10*time.Second, "the match goes on", match.Running)
	record.MustKeepReady(3)
}

// This is what `argocd app delete` and the web UI do.
func TestCascadingDeleteOfAnApplicationKeepsTheMatch(t *testing.T) {
	s := suite.New(t, noTrial)
	s.Edit(`objects: namespace: {apiVersion: "v1", kind: "Namespace", metadata: name: "%s-eu"}`, s.Name)
	s.Install()
	eu := s.Region("eu")
	match := eu.Fleet("game").StartMatch()
	app := eu.Application().Name

	s.Kubectl("--namespace=argocd", "delete", "applicationset", s.Name, "--cascade=orphan")
	s.Kubectl("--namespace=argocd", "patch", "application", app, "--type=merge",
		`--patch={"metadata": {"finalizers": ["resources-finalizer.argocd.argoproj.io"]}}`)
	s.Kubectl("--namespace=argocd", "delete", "application", app, "--wait=false")
	s.Eventually("the Application is gone", func() bool { return len(s.Applications()) == 0 })
	s.Throughout(10*time.Second, "the match goes on", match.Running)
}

// This is what `kubectl drain` asks for.
func TestMatchCannotBeEvicted(t *testing.T) {
	s := suite.New(t, noTrial)
	s.Install()
	eu := s.Region("eu")
	match := eu.Fleet("game").StartMatch()

	eviction := `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "` + match.Server + `"}}`
	_, err := s.cluster.Kubectl(eviction,
		"create", "--filename=-", "--raw=/api/v1/namespaces/"+eu.Namespace+"/pods/"+match.Server+"/eviction")
	if err == nil || !strings.Contains(err.Error(), "disruption budget") {
		t.Errorf("the disruption budget did not refuse the eviction: %v", err)
	}
}
