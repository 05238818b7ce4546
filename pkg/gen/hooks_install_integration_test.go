//go:build integration

package gen

import (
	"testing"

	"fleetgen/pkg/gen/internal/apiserver/apiservertest"
	"fleetgen/pkg/gen/internal/tree"
)

func TestAPIServerAcceptsTheAgonesInstallAndRollingSync(t *testing.T) {
	out := releaseOf(t, "project: {installAgones: {}, argocd: rollingSync: true}")
	s := hookStage{T: t, namespace: "argocd", admin: apiservertest.Start(t, "AppProject", "ApplicationSet", "Application").Config}
	s.apply(s.parse("{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}"))
	for _, o := range out.Argo {
		s.apply(s.parse("%s", o.Node.YAML()))
	}
	_, apps := expandedSet(t, out, "agones-arena")
	if len(apps) == 0 {
		t.Fatal("no Application installs Agones")
	}
	for _, app := range apps {
		s.apply(s.parse("%s", tree.Encode(&app).YAML()))
	}
}
