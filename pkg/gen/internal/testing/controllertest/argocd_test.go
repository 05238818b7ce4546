//go:build controllers && linux

package controllertest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// laterRegion is a second region, in the wave after eu.
const laterRegion = `regions: {eu: wave: 0, us: {wave: 1, clusters: main: server: "` + MainServer + `"}}`

// An ApplicationSet that is applied before its AppProject is tried again only three minutes later.
func TestFirstInstallUnderARootApplication(t *testing.T) {
	s := suite.New(t)
	s.UseRootApplication()
	s.Within(2*time.Minute, "the fleet is up", s.Fleet("game").HasReady(3))
	s.WaitSynced()

	s.Push(laterRegion)
	s.Within(2*time.Minute, "a new region's fleet is up", s.Region("us").Fleet("game").HasReady(3))
}

func TestReleaseFinishesWhenASyncWindowCloses(t *testing.T) {
	s := suite.New(t, `fleets: game: trialDeadline: "3m"`)
	s.Install()
	game := s.Fleet("game")

	// The trial waits for this ConfigMap, which holds the release open until the window has closed.
	closes := time.Now().UTC().Add(40 * time.Second).Truncate(time.Minute).Add(time.Minute)
	s.Edit(`regions: eu: syncWindows: [{kind: "deny", schedule: "%d %d * * *", duration: "1h", timeZone: "UTC"}]`,
		closes.Minute(), closes.Hour())
	s.Push(Build("game", "2"), `fleets: game: envFrom: [{configMapRef: name: "late"}]`)
	s.Eventually("the release has begun", func() bool { return game.Region.Sync().Phase == "Running" })
	s.Eventually("the window has closed", func() bool { return time.Since(closes) > 5*time.Second })
	game.Region.Kubectl("create", "configmap", "late")
	s.Eventually("the new build is live", game.Runs("2"))
	s.WaitSynced()

	s.Push(Build("game", "3"))
	s.Throughout(20*time.Second, "the next release waits", game.Runs("2"))
}

func TestLabelsAndAnnotationsReachTheApplicationAsWritten(t *testing.T) {
	s := suite.New(t, noTrial, laterRegion,
		`regions: eu: argocd: {labels: team: "012", annotations: note: "{{ .name }}: <no> #1"}`)
	s.Install()
	got := s.Region("eu").Kubectl("get", "applications", "--namespace=argocd", "--selector=team=012,fleetgen/region=eu",
		"--output=jsonpath={.items[*].metadata.annotations.note}")
	if want := "{{ .name }}: <no> #1"; got != want {
		t.Errorf("the note is %q, want %q", got, want)
	}
}

func TestOverlayAimedAtAnotherRegionIsRefused(t *testing.T) {
	s := suite.New(t, noTrial, laterRegion)
	s.Install()
	eu, us := s.Region("eu"), s.Region("us")

	s.Write("out/clusters/eu/main/kustomization.yaml", "resources: [../../../overlays/us]\n")
	s.Commit()
	eu.Refresh()
	s.Eventually("Argo CD refuses the sync", func() bool {
		return strings.Contains(fmt.Sprint(eu.Sync()), "namespace "+us.Namespace+" is not permitted")
	})
}
