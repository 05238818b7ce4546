package guard_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// Each round does some random work on main, and then pushes it. What CI accepts is deployed, and the rest is undone.
func TestNoHistoryThatDropsALiveFleetOrItsCountPassesCI(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := worker{newRepository(t), rand.New(rand.NewPCG(seed, 13))} //nolint:gosec // it has to repeat
			verdicts := map[bool]int{}
			for range 12 {
				deployed, before := w.git("rev-parse", "HEAD"), w.fleets()
				for range 1 + w.IntN(3) {
					[]func(){w.edit, w.edit, w.revert, w.merge}[w.IntN(4)]()
				}
				harm, result := harmBetween(before, w.fleets()), w.check(deployed)
				passes := !result.Findings.HasErrors() && len(result.Drift) == 0
				if passes != (harm == "") {
					t.Fatalf("passes: %v, harm: %q\n%v\n%s", passes, harm, result.Findings, w.git("log", "--graph", "--stat"))
				}
				verdicts[passes]++
				if !passes {
					w.git("reset", "--hard", deployed)
				}
			}
			if verdicts[true] == 0 || verdicts[false] == 0 {
				t.Errorf("the histories were all alike: %v", verdicts)
			}
		})
	}
}

type worker struct {
	repository
	*rand.Rand
}

// edit resizes a fleet and commits, sometimes with one of the ways round a refusal.
func (w worker) edit() {
	before := w.fleets()
	for range 1 + w.IntN(2) {
		sizing := []string{fixed, autoscaled, draining, absent}[w.IntN(4)]
		w.set([]string{"eu", "us"}[w.IntN(2)], []string{"a", "b"}[w.IntN(2)], sizing)
		if w.IntN(3) == 0 {
			w.deleteOut()
		}
		if w.generates(gen.GenerateOptions{}) {
			if harm := harmBetween(before, w.fleets()); harm != "" {
				w.t.Fatalf("generate accepted a change that %s", harm)
			}
		} else if w.IntN(2) == 0 || !w.generates(gen.GenerateOptions{AllowDisruption: true}) {
			w.git("reset", "--hard")
			w.git("clean", "-fd")
		}
	}
	projecttest.Commit(w.t, w.Root)
}

func (w worker) revert() {
	// The first commit is never reverted, since it holds the project.
	commits := strings.Fields(w.git("rev-list", "--min-parents=1", "--max-parents=1", "--max-count=3", "HEAD"))
	if len(commits) > 0 && !w.tryGit("revert", "--no-edit", commits[w.IntN(len(commits))]) {
		w.git("reset", "--hard")
	}
	w.regenerate()
}

func (w worker) merge() {
	w.git("checkout", "-B", "side")
	w.edit()
	w.edit()
	w.git("checkout", "main")
	w.edit()
	if !w.tryGit("merge", "--no-edit", "side") {
		w.git("reset", "--hard")
	}
	w.regenerate()
}

// regenerate removes any drift that git's line-by-line work has left, so that only the refusals decide in CI.
func (w worker) regenerate() {
	w.generates(gen.GenerateOptions{AllowDisruption: true})
	if w.git("status", "--porcelain") != "" {
		projecttest.Commit(w.t, w.Root)
	}
}

// fleets reads the manifests in out/, and not the index. It maps each Fleet's file to its replicas, which may be "".
func (w worker) fleets() map[string]string {
	fleets := map[string]string{}
	for name, text := range gentest.ReadTree(w.t, filepath.Join(w.Root, "out", "overlays")) {
		if !strings.HasPrefix(path.Base(name), "fleet-") {
			continue
		}
		for _, o := range projecttest.Objects(w.t, text) {
			if o.Kind == "Fleet" {
				fleets[name] = o.Node.Str("spec", "replicas")
			}
		}
	}
	return fleets
}

func harmBetween(before, after map[string]string) string {
	for name, old := range before {
		switch now, stays := after[name]; {
		case old == "0":
		case !stays:
			return "drops " + name
		case old != "" && now == "":
			return "drops the count of " + name
		}
	}
	return ""
}
