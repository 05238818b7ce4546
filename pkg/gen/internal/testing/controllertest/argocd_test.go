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

func TestRollingSyncHoldsALaterWaveBehindAFailedTrial(t *testing.T) {
	s := suite.New(t, laterRegion, `project: argocd: rollingSync: true`)
	s.Install()
	eu, us := s.Region("eu"), s.Region("us")
	lastSync := us.Sync().StartedAt

	s.Edit("%s", Build("game", "2-crashes"))
	s.Fleetgen("generate")
	s.Commit()
	eu.Refresh()
	s.Eventually("wave 0 is syncing", func() bool { return eu.Sync().SyncResult.Revision == s.head })
	us.Refresh()
	s.Eventually("wave 0's trial has failed", eu.SyncHasFailed)
	s.Throughout(10*time.Second, "wave 1 waits", func() bool { return us.Sync().StartedAt == lastSync })
}

// This is a limit of Argo CD, which docs/failed-releases.md states. Each Application polls git by itself, and until wave 0
// has seen a commit, its health at the commit before lets wave 1 go.
func TestRollingSyncLetsALaterWaveGoFirstUnderPolling(t *testing.T) {
	s := suite.New(t, noTrial, laterRegion, `project: argocd: rollingSync: true`)
	s.Install()
	eu, us := s.Region("eu"), s.Region("us")
	eu.Refresh() // so that its own next poll is two minutes away
	time.Sleep(5 * time.Second)

	s.Edit("%s", Build("game", "2"))
	s.Fleetgen("generate")
	s.Commit()
	us.Refresh()
	s.Eventually("wave 1 is syncing", func() bool { return us.Sync().SyncResult.Revision == s.head })
	if eu.Sync().SyncResult.Revision == s.head {
		t.Error("wave 0 went first, so the docs may now promise the order")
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
