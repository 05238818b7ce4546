package rollback_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
	"fleetgen/pkg/gen/rollback"
)

// studio is a project outside git. It has the fleet game, on build 1, in eu (wave 0) and us (wave 1).
type studio struct {
	*testing.T
	*gen.Project
}

func newStudio(t *testing.T, input string) studio {
	t.Parallel()
	s := studio{t, gentest.New(t)}
	s.input("us", `regions: us: {wave: 1, clusters: main: server: "https://us.example.com"}`)
	s.input("more", input)
	s.promote(promote.Options{Where: move.Where{All: true}})
	return s
}

func in(regions ...string) move.Where { return move.Where{Regions: regions} }

func (s studio) input(name, text string) {
	gentest.Write(s.T, s.Project, "regions/"+name+".cue", "package regions\n"+text+"\n")
}

func (s studio) must(result *move.Result, err error) *move.Result {
	s.Helper()
	if err != nil || result.Findings.HasErrors() {
		s.Fatalf("%v %v", err, result.Findings)
	}
	return result
}

func (s studio) refused(rule string) func(*move.Result, error) {
	return func(result *move.Result, err error) {
		s.Helper()
		if err != nil || result.Findings.Count(diag.Error) != 1 || result.Findings[0].Rule != rule {
			s.Fatalf("want an error of rule %s, got %v %v", rule, err, result.Findings)
		}
	}
}

func (s studio) promote(o promote.Options) *move.Result {
	s.Helper()
	return s.must(promote.Run(s.Context(), s.Project, o))
}

func build(tag any, where move.Where) promote.Options {
	return promote.Options{Where: where, Images: []string{fmt.Sprint("r.example.com/game:", tag)}}
}

func (s studio) try(where move.Where, workloads ...string) (*move.Result, error) {
	return rollback.Run(s.Context(), s.Project, rollback.Options{Where: where, Workloads: workloads})
}

func (s studio) model() *model.Project { return gentest.Build(s.T, s.Project).Model }

func (s studio) fleet(region, key string) *model.Fleet {
	return s.model().Region(region).Clusters[0].Fleet(key)
}

// runs checks builds, each written as "REGION WORKLOAD TAG".
func (s studio) runs(builds ...string) {
	s.Helper()
	m := s.model()
	for _, want := range builds {
		words := strings.Fields(want)
		if got := m.Region(words[0]).Images(words[1]); len(got) != 1 || !strings.HasSuffix(got[0], ":"+words[2]) {
			s.Errorf("want %s, got %v", want, got)
		}
	}
}

func TestNeverReturnsToAWithdrawnRevision(t *testing.T) {
	s := newStudio(t, "")
	s.promote(build("bad", in("eu", "us")))
	s.must(s.try(in("eu")))
	s.promote(build("worse", in("eu", "us")))
	s.must(s.try(in("eu", "us")))
	s.runs("eu game 1", "us game 1")
	s.refused("no-rollback")(s.try(in("eu")))
}

func TestAllTakesBackOnlyTheNewestRevisionAndOnlyOnce(t *testing.T) {
	s := newStudio(t, "")
	s.promote(build(2, move.Where{All: true}))
	s.promote(build(3, in("eu")))
	s.must(s.try(move.Where{All: true}))
	s.runs("eu game 2", "us game 2")
	if m := s.model(); m.Hold("eu") == "" || m.Hold("us") != "" {
		t.Errorf("eu is held for %q and us for %q, want only eu held", m.Hold("eu"), m.Hold("us"))
	}
	s.refused("no-rollback")(s.try(move.Where{All: true}))
}

func TestAWithdrawnBuildGoesNoFurther(t *testing.T) {
	s := newStudio(t, `services: web: image: "r.example.com/web:1"`)
	bad := s.promote(build(2, in("eu", "us"))).Revision
	s.must(s.try(in("us")))
	s.promote(promote.Options{Where: in("eu"), Workload: "web", Tag: "2"}) // a hotfix does not make the build good
	s.input("edit", `fleets: game: env: A: "1"`)
	for _, options := range []promote.Options{
		build(2, in("us")), {Where: in("us"), From: "eu"}, {Where: in("us"), To: bad},
		{Where: in("us"), Workload: "game", Tag: "2"},
	} {
		s.refused("withdrawn")(promote.Run(t.Context(), s.Project, options))
	}
	s.promote(promote.Options{Where: in("eu")})
	s.runs("eu game 1")

	again := build(2, in("eu"))
	again.Again = true
	s.promote(again)
	s.promote(promote.Options{Where: in("us"), From: "eu"})
	s.runs("us game 2")
}

func TestAFleetThatTheEarlierRevisionLacksIsDrained(t *testing.T) {
	s := newStudio(t, "")
	s.input("mode", `fleets: duel: {extends: "game", configMounts: duel: mountPath: "/etc/duel"}
		configs: duel: data: rules: "none"
		regions: eu: fleets: league: extends: "duel"`)
	s.promote(build(2, in("eu")))
	s.must(s.try(in("eu")))
	for _, key := range []string{"duel", "league"} {
		if f := s.fleet("eu", key); f == nil || f.State != model.Draining || f.Image != "r.example.com/game:2" {
			t.Errorf("%s is not draining on the build that it had: %+v", key, f)
		}
	}
	if s.fleet("us", "duel") != nil {
		t.Error("us has the new fleet with no promotion")
	}
	s.promote(build(3, in("eu")))
	if f := s.fleet("eu", "duel"); f.State != model.Active || f.Autoscaler == nil {
		t.Errorf("duel did not come back: %+v", f)
	}
}

func TestAWorkloadGoesBackByItsOwnLastChangeWithItsConfig(t *testing.T) {
	const web = `services: web: {image: "r.example.com/web:1", configMounts: web: mountPath: "/etc/web"}` + "\n"
	s := newStudio(t, web+`configs: web: data: mode: "old"`)
	s.input("more", web+`configs: web: data: mode: "new"`)
	s.promote(promote.Options{Where: in("eu"), Images: []string{"r.example.com/web:2"}})
	s.promote(build(2, in("eu")))
	s.must(s.try(in("eu"), "web"))
	s.runs("eu web 1", "eu game 2")
	if got := s.model().Region("eu").Clusters[0].Config("web").Contents["mode"]; got != "old" {
		t.Errorf("the old build has the %s config", got)
	}
	s.refused("no-rollback")(s.try(in("eu"), "web"))
}

func TestAWorkloadIsNotPartedFromAnEditThatItShares(t *testing.T) {
	s := newStudio(t, `fleets: duel: extends: "game"`)
	s.input("edit", `allFleets: env: PROTOCOL: "2"`)
	s.promote(build(2, in("eu")))
	s.refused("no-rollback")(s.try(in("eu"), "duel"))
	s.runs("eu duel 2")
}

func TestAFrozenBuildGoesBackOnlyByName(t *testing.T) {
	s := newStudio(t, `fleets: old: {extends: "game", frozen: true, image: "r.example.com/game:0"}`)
	s.promote(promote.Options{Where: in("us"), Workload: "old", Tag: "0.1"})
	s.refused("no-rollback")(s.try(in("us")))
	s.promote(build(2, move.Where{All: true}))
	s.runs("eu old 0", "us old 0.1")
	s.must(s.try(in("us")))
	s.runs("us game 1", "us old 0.1")
	s.must(s.try(in("us"), "old"))
	s.runs("us old 0")
}

func TestASupersededPinComesBack(t *testing.T) {
	s := newStudio(t, `images: eu: game: "r.example.com/game:pinned"`)
	s.runs("eu game pinned")
	s.promote(build(2, in("eu")))
	s.runs("eu game 2")
	s.must(s.try(in("eu")))
	s.runs("eu game pinned")
	s.input("edit", `fleets: game: env: A: "1"`)
	s.promote(promote.Options{Where: in("eu")})
	s.runs("eu game pinned")
}

func TestAHoldThatWasSetByHandOutlastsARollback(t *testing.T) {
	s := newStudio(t, "")
	s.promote(build(2, move.Where{All: true}))
	s.promote(promote.Options{Where: in("us"), Hold: "a final"})
	s.must(s.try(move.Where{All: true}))
	s.runs("eu game 1", "us game 2")
	s.must(s.try(in("us")))
	s.promote(promote.Options{Where: move.Where{All: true}, Release: true})
	if m := s.model(); m.Hold("eu") != "" || !strings.HasSuffix(m.Hold("us"), ": a final") {
		t.Errorf("eu is held for %q and us for %q, want only us held, for its final", m.Hold("eu"), m.Hold("us"))
	}
}

func TestAMistakeInAWaitingEditStopsNoRollback(t *testing.T) {
	s := newStudio(t, "")
	s.promote(build(2, in("eu")))
	s.input("edit", `fleets: game: configMounts: missing: mountPath: "/etc/game"`)
	if !gentest.Findings(t, s.Project).HasErrors() {
		t.Fatal("the mistake is not reported")
	}
	s.must(s.try(in("eu")))
	s.input("edit", "")
	s.runs("eu game 1")
}

func TestARecordKeepsTenRevisionsAndEveryMark(t *testing.T) {
	s := newStudio(t, `configs: game: data: text: "the same in every revision"`)
	s.promote(build("bad", in("eu")))
	s.must(s.try(in("eu")))
	for tag := 2; tag < 13; tag++ {
		s.promote(build(tag, in("eu", "us")))
	}
	revisions, _ := filepath.Glob(filepath.Join(s.Root, revision.File("*")))
	contents, _ := os.ReadDir(filepath.Join(s.Root, revision.Dir, "configs"))
	if len(revisions) != 10 || len(contents) != 1 {
		t.Errorf("there are %d revisions and %d contents, want 10 and 1", len(revisions), len(contents))
	}
	s.refused("withdrawn")(promote.Run(t.Context(), s.Project, build("bad", in("us"))))
}

func TestAllTakesBackARevisionThatWasAdaptedForALaterWave(t *testing.T) {
	s := newStudio(t, `regions: us: fleets: league: extends: "game"`)
	s.promote(promote.Options{Where: in("eu"), Workload: "game", Tag: "2"})
	s.promote(promote.Options{Where: in("us"), From: "eu"})
	s.runs("us league 2")
	s.must(s.try(move.Where{All: true}))
	s.runs("eu game 1", "us game 1", "us league 1")
}

// An old build would never update the counter, so its fleet would stop growing.
func TestAnAutoscalerIsNotLeftWithoutItsCounter(t *testing.T) {
	s := newStudio(t, "")
	s.input("counter", `fleets: game: counters: rooms: capacity: 4`)
	s.promote(build(2, in("eu")))
	s.input("size", `regions: eu: fleets: game: autoscaler: counter: {
		key: "rooms", bufferSize: 8, minCapacity: 8, maxCapacity: 80}`)
	result, err := s.try(in("eu"))
	s.refused("autoscaler-key")(result, err)
	if remedy := result.Findings[0].Remedy; !strings.Contains(remedy, "undo the setting") {
		t.Errorf("the remedy is %q", remedy)
	}
	s.input("size", "")
	s.must(s.try(in("eu")))
}

func TestDoesNotDrainTheLastFleetThatServes(t *testing.T) {
	const renamed = `fleets: next: extends: "game"` + "\n"
	s := newStudio(t, "")
	s.input("more", renamed)
	s.promote(promote.Options{Where: in("eu")})
	s.input("more", renamed+`regions: eu: fleets: game: state: "draining"`)
	s.refused("no-rollback")(s.try(in("eu")))

	s.input("more", renamed)
	s.must(s.try(in("eu")))
	game, next := s.fleet("eu", "game"), s.fleet("eu", "next")
	if game.State != model.Active || next.State != model.Draining {
		t.Errorf("game is %s and next is %s", game.State, next.State)
	}
}

func TestALiveSettingThatNeedsTheNewerRevisionIsNamed(t *testing.T) {
	const sidecar = `fleets: game: sidecars: log: image: "r.example.com/log:1"` + "\n"
	s := newStudio(t, "")
	s.input("more", sidecar)
	s.promote(promote.Options{Where: in("eu")})
	s.input("more", sidecar+`regions: eu: fleets: game: sidecars: log: env: LEVEL: "debug"`)
	result, err := s.try(in("eu"))
	s.refused(diag.Incomplete)(result, err)
	if remedy := result.Findings[0].Remedy; !strings.Contains(remedy, "undo the setting") {
		t.Errorf("the remedy is %q", remedy)
	}
}
