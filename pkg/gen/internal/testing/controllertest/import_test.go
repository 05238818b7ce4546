//go:build controllers && linux

package controllertest

import (
	"os"
	"path/filepath"
	"testing"
)

// handWritten is a game as it was deployed before fleetgen.
const handWritten = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: agones-sdk}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: agones-sdk-access}
subjects: [{kind: ServiceAccount, name: agones-sdk}]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agones-sdk}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: game}
spec:
  template:
    spec:
      ports: [{name: game, portPolicy: Dynamic, containerPort: 7777}]
      template:
        spec:
          containers:
          - name: server
            image: registry.example.com/game/server:1
            resources: {requests: {cpu: "0.5", memory: 1024Mi}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: game}
spec:
  fleetName: game
  policy: {type: Buffer, buffer: {bufferSize: 3, maxReplicas: 10}}
  sync: {type: FixedInterval, fixedInterval: {seconds: 5}}
`

// This follows docs/import.md.
func TestImportHandsOverWithTheSameServers(t *testing.T) {
	s := suite.New(t)
	eu := s.Region("eu")
	game := eu.Fleet("game")
	s.must(os.RemoveAll(filepath.Join(s.Dir, "regions")))
	s.Write("old/game.yaml", handWritten)
	s.Commit()
	s.CreateApplication(s.Name+"-old", "old", eu.Namespace)
	game.StartMatch()
	s.Eventually("the buffer is full", game.HasReady(3))
	record := game.Record()

	s.Fleetgen("import", "old/game.yaml", "--name", s.Name, "--git-url", s.URL,
		"--region", "eu", "--server", MainServer, "--namespace", eu.Namespace)
	s.Kubectl("--namespace=argocd", "delete", "application", s.Name+"-old")
	s.Install()
	record.MustKeepReady(3)
	record.MustNotStart("1")
}
