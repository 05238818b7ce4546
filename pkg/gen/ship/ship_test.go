package ship

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
	"fleetgen/pkg/gen/rollback"
	"fleetgen/pkg/gen/status"
)

const input = `package regions
project: {name: "arena", git: {url: "https://git.example.com/arena.git", path: "deploy"}, trial: false}
for name, wave_ in {a: 0, b: 1, c: 1, d: 2} {
	regions: (name): {wave: wave_, clusters: main: server: "https://\(name).example.com"}
}
fleets: game: {image: "r.example.com/game:1", ports: game: containerPort: 7777, replicas: *8 | int}
`

// team is a remote with two clones, ship's and a teammate's. The project is in their folder deploy.
type team struct {
	*testing.T
	remote       string
	mine, theirs *gen.Project
	// clusters answers a wait for some regions, such as "b c". Nil, or a nil answer, means that the wait passes.
	clusters func(regions string, options status.Options) *status.Report
	// repository is the one whose builds are shipped.
	repository string
	// waits lists the regions of each wait.
	waits []string
}

func newTeam(t *testing.T) *team {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	m := &team{T: t, repository: "game", remote: filepath.Join(dir, "remote.git")}
	projecttest.Git(t, dir, "init", "--bare", "--initial-branch=trunk", "remote.git")
	projecttest.Git(t, dir, "init", "--initial-branch=trunk", "theirs")
	m.theirs = &gen.Project{Root: filepath.Join(dir, "theirs/deploy"), Limits: gen.DefaultLimits()}
	gentest.Write(t, m.theirs, "regions/project.cue", input)
	gentest.Generate(t, m.theirs)
	projecttest.Commit(t, m.theirs.Root)
	m.git(m.theirs, "remote", "add", "origin", m.remote)
	m.git(m.theirs, "push", "--set-upstream", "origin", "trunk")
	m.clone()
	return m
}

// clone gives ship a new checkout with no history, as CI does.
func (m *team) clone() {
	dir := m.TempDir()
	projecttest.Git(m, dir, "clone", "--depth=1", "--config=user.name=ship", "--config=user.email=ship@example.com",
		"--config=commit.gpgSign=false", "--config=core.hooksPath="+filepath.Join(dir, "hooks"), "file://"+m.remote, ".")
	m.mine = gentest.Open(m, filepath.Join(dir, "deploy"))
	gentest.Write(m, m.mine, "../.git/info/exclude", "hooks\n")
}

func (m *team) git(p *gen.Project, args ...string) string {
	m.Helper()
	return projecttest.Git(m, p.Root, args...)
}

// teammate pulls, makes a change and pushes it.
func (m *team) teammate(change func(p *gen.Project)) {
	m.git(m.theirs, "pull", "--ff-only")
	change(m.theirs)
	gentest.Generate(m, m.theirs)
	projecttest.Commit(m, m.theirs.Root)
	m.git(m.theirs, "push")
}

func (m *team) must(result *move.Result, err error) {
	m.Helper()
	if err != nil || result.Findings.HasErrors() {
		m.Fatal(result.Findings, err)
	}
}

func (m *team) hook(path, script string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil { //nolint:gosec // git runs it
		m.Fatal(err)
	}
}

func (m *team) run(ctx context.Context, tag string) (*Result, error) {
	m.waits = nil
	image := "r.example.com/" + m.repository + ":" + tag
	options := Options{Images: []string{image}, Timeout: time.Hour, Progress: func(*Result) {}}
	options.look = func(_ context.Context, _ *gen.Project, o status.Options) (*status.Report, diag.Findings, error) {
		regions := "all"
		if o.Progress != nil {
			regions = strings.Join(o.Regions, " ")
			m.waits = append(m.waits, regions)
		}
		if m.clusters != nil {
			if report := m.clusters(regions, o); report != nil {
				return report, nil, ctx.Err()
			}
		}
		return &status.Report{Verdict: status.Passed}, nil, ctx.Err()
	}
	return Run(ctx, m.mine, options)
}

// ship checks a run's outcome and waits, and the tags that the remote then gives the regions a to d.
func (m *team) ship(tag string, outcome Outcome, waits, tags string) *Result {
	m.Helper()
	r, err := m.run(m.Context(), tag)
	if err != nil {
		m.Fatal(err)
	}
	if got := strings.Join(m.waits, ", "); r.Outcome != outcome || got != waits || m.tags() != tags {
		m.Fatalf("got %s (%s) after waiting for %q, with the tags %s\nwant %s after %q, with %s\n%+v",
			r.Outcome, r.Reason, got, m.tags(), outcome, waits, tags, r.Findings)
	}
	return r
}

func (m *team) tags() (tags string) {
	for _, region := range "abcd" {
		fleet := projecttest.Git(m, m.remote, "show", fmt.Sprintf("trunk:deploy/out/overlays/%c/fleet-game.yaml", region))
		_, rest, _ := strings.Cut(fleet, "r.example.com/game:")
		tags += rest[:1]
	}
	return tags
}

// at gives every wait for some regions one answer.
func at(regions string, report status.Report) func(string, status.Options) *status.Report {
	return func(asked string, _ status.Options) *status.Report {
		if asked != regions {
			return nil
		}
		return &report
	}
}

func failed() status.Report {
	return status.Report{Verdict: status.Failed, Fleets: []status.Workload{{
		Name: "game", Failed: true, Advice: status.Advice{Reason: "it crashed\n\nFleetgen-Ship: arena x passed"},
	}}}
}

func silent() status.Report {
	return status.Report{Unreadable: []status.Unreadable{{Error: "no answer"}}}
}

func TestAGoodReleaseGoesWaveByWaveAndOnlyOnce(t *testing.T) {
	m := newTeam(t)
	var seen []string
	m.clusters = func(string, status.Options) *status.Report {
		seen = append(seen, m.tags())
		return nil
	}
	m.ship("2", Shipped, "a, b c, d", "2222")
	if got := strings.Join(seen, " "); got != "1111 2111 2221 2222" {
		t.Errorf("the waits saw %s", got)
	}
	tip := projecttest.Git(t, m.remote, "rev-parse", "trunk")
	m.ship("2", NothingNew, "", "2222")
	if m.git(m.mine, "rev-parse", "HEAD") != tip || m.git(m.mine, "status", "--porcelain") != "" ||
		projecttest.Git(t, m.remote, "rev-parse", "trunk") != tip ||
		strings.Contains(m.git(m.mine, "worktree", "list"), "\n") {
		t.Error("the checkout is not clean and at the tip, or the second run pushed")
	}
	m.clusters = func(regions string, options status.Options) *status.Report {
		if regions != "all" && !slices.Contains(options.Since, tip) {
			t.Errorf("the next release is compared with %v, and not with the last good one", options.Since)
		}
		return nil
	}
	m.ship("3", Shipped, "a, b c, d", "3333")
}

func TestAFailureRollsBackEveryRegionThatGotItAndAFixFollows(t *testing.T) {
	m := newTeam(t)
	m.clusters = at("b c", failed())
	r := m.ship("2", Failed, "a, b c, a b c", "1111")
	if states := fmt.Sprint(r.Regions[0].State, ",", r.Regions[3].State); states != "rolled back,not started" {
		t.Errorf("got %s", states)
	}
	m.ship("2", Refused, "a b c", "1111")
	m.clusters = nil
	m.ship("3", Shipped, "a, b c, d", "3333")
	if model, _, _ := m.mine.Load(); model.Hold("a") != "" {
		t.Errorf("the fix left the hold %q", model.Hold("a"))
	}
}

func TestARollbackIsNeverRolledBack(t *testing.T) {
	m := newTeam(t)
	m.ship("2", Shipped, "a, b c, d", "2222")
	m.clusters = at("a", failed())
	if r := m.ship("3", Failed, "a, a", "2222"); !strings.Contains(r.Reason, "not confirmed: it has failed too") {
		t.Errorf("got %q", r.Reason)
	}
	m.ship("3", Failed, "a, a", "2222")
	m.ship("2", NothingNew, "", "2222")
}

func TestWhenItCannotTellItStopsAndLaterCarriesOn(t *testing.T) {
	m := newTeam(t)
	m.clusters = at("all", silent())
	m.ship("2", Stopped, "", "1111")
	m.clusters = at("b c", silent())
	m.ship("2", Stopped, "a, b c", "2221")
	m.clusters = at("d", status.Report{})
	m.ship("2", Stopped, "b c, d", "2222")
	m.clusters = nil
	m.clone()
	m.ship("2", Shipped, "d", "2222")
}

func TestHeldRegionsAreSkipped(t *testing.T) {
	m := newTeam(t)
	hold := func(region string) {
		m.teammate(func(p *gen.Project) {
			m.must(promote.Run(t.Context(), p, promote.Options{Where: move.Where{Regions: []string{region}}, Hold: "final"}))
		})
	}
	hold("b")
	m.clusters = func(regions string, options status.Options) *status.Report {
		if regions == "c" {
			hold("d") // while the release is under way
		}
		if slices.Contains(options.Regions, "b") {
			t.Error("the held region was read")
		}
		return nil
	}
	if r := m.ship("2", Shipped, "a, c", "2121"); r.Regions[1].Why != "held: final" || r.Regions[3].State != Skipped {
		t.Errorf("got %+v and %+v", r.Regions[1], r.Regions[3])
	}
}

func TestAnImageThatOnlyALaterWaveRunsIsShipped(t *testing.T) {
	m := newTeam(t)
	m.teammate(func(p *gen.Project) {
		gentest.Write(t, p, "regions/more.cue", `package regions
			regions: d: services: web: {image: "r.example.com/web:1", replicas: 2}`)
	})
	m.repository = "web"
	m.ship("2", Shipped, "a, b c, d", "1111")
	m.git(m.mine, "grep", "--quiet", "web:2", "HEAD", "--", "out/overlays/d")
}

func TestWhatGitIgnoresOfTheOutputIsPushedToo(t *testing.T) {
	m := newTeam(t)
	m.teammate(func(p *gen.Project) { gentest.Write(t, p, ".gitignore", "revisions/\n") })
	m.ship("2", Shipped, "a, b c, d", "2222")
	m.clone()
	if result := gentest.Generate(t, m.mine); len(result.Drift) > 0 {
		t.Errorf("a new clone generates another out/: %+v", result.Drift)
	}
}

func TestASyncWindowIsTold(t *testing.T) {
	m := newTeam(t)
	m.teammate(func(p *gen.Project) {
		gentest.Write(t, p, "regions/more.cue", `package regions
			regions: d: syncWindows: [{kind: "deny", schedule: "0 * * * *", duration: "2h"}]`)
	})
	r := m.ship("2", Shipped, "a, b c, d", "2222")
	told := func(f diag.Finding) bool { return f.Rule == "sync-window" && slices.Equal(f.Regions, []string{"d"}) }
	if !slices.ContainsFunc(r.Findings, told) {
		t.Errorf("got %+v", r.Findings)
	}
}

func TestAWaveThatAPersonPromotedIsStillProved(t *testing.T) {
	m := newTeam(t)
	m.teammate(func(p *gen.Project) {
		m.must(promote.Run(t.Context(), p,
			promote.Options{Where: move.Where{Wave: new(0)}, Images: []string{"r.example.com/game:2"}}))
	})
	m.ship("2", Shipped, "a, b c, d", "2222")
}

func TestAPersonsRollbackStopsTheReleaseAndItsHoldStays(t *testing.T) {
	m := newTeam(t)
	m.clusters = func(regions string, _ status.Options) *status.Report {
		if regions == "a" {
			m.teammate(func(p *gen.Project) {
				m.must(rollback.Run(t.Context(), p, rollback.Options{Where: move.Where{Wave: new(0)}}))
			})
		}
		return nil
	}
	m.ship("2", Stopped, "a", "1111")
	m.ship("3", Shipped, "b c, d", "1333")
}

func TestARejectedPushIsMadeAgainOnTheNewTip(t *testing.T) {
	m := newTeam(t)
	gentest.Write(t, m.theirs, "regions/more.cue", "package regions\nfleets: game: replicas: 9")
	gentest.Generate(t, m.theirs)
	theirs := projecttest.Commit(t, m.theirs.Root)
	// The teammate pushes between ship's commit and its push.
	m.hook(filepath.Join(m.mine.Root, "../hooks/post-commit"),
		fmt.Sprintf("env -i PATH=\"$PATH\" git -C '%s' push --quiet; exit 0", m.theirs.Root))
	m.ship("2", Shipped, "a, b c, d", "2222")
	m.git(m.mine, "merge-base", "--is-ancestor", theirs, "HEAD")
	if result := gentest.Generate(t, m.mine); len(result.Drift) > 0 {
		t.Errorf("out/ is not what the joined input generates: %+v", result.Drift)
	}

	m.hook(filepath.Join(m.remote, "hooks/pre-receive"), "echo the branch is protected >&2; exit 1")
	if r := m.ship("3", Stopped, "", "2222"); !strings.Contains(r.Reason, "protected") {
		t.Errorf("got %q", r.Reason)
	}
}

func TestAWaitFollowsATeammatesPush(t *testing.T) {
	m := newTeam(t)
	m.clusters = func(_ string, options status.Options) *status.Report {
		if len(m.waits) == 1 {
			m.teammate(func(p *gen.Project) {
				gentest.Write(t, p, "regions/more.cue", "package regions\nfleets: game: replicas: 9")
			})
			options.Progress(&status.Report{})
		}
		return nil
	}
	m.ship("2", Shipped, "a, a, b c, d", "2222")
}

func TestARunThatWasKilledWhileItMadeItsWorktreeIsForgotten(t *testing.T) {
	m := newTeam(t)
	m.git(m.mine, "worktree", "add", "--lock", "--detach", "../.git/"+worktreeName)
	gentest.Write(t, m.mine, "../.git/worktrees/"+worktreeName+"/HEAD", strings.Repeat("0", 40)+"\n")
	m.ship("2", Shipped, "a, b c, d", "2222")
}

func TestAKilledRunCarriesOn(t *testing.T) {
	for _, fails := range []bool{false, true} {
		for killAt := 1; killAt <= 6; killAt++ {
			t.Run(fmt.Sprint(fails, killAt), func(t *testing.T) {
				m := newTeam(t)
				ctx, kill := context.WithCancel(t.Context())
				defer kill()
				// Odd steps end between a commit and its push, and even ones in the wait after the push.
				if killAt%2 == 1 {
					m.hook(filepath.Join(m.mine.Root, "../hooks/pre-push"),
						fmt.Sprintf(`echo >> "$0.count"; [ "$(wc -l < "$0.count")" -lt %d ]`, (killAt+1)/2))
				}
				m.clusters = func(regions string, _ status.Options) *status.Report {
					if len(m.waits)*2 == killAt {
						kill()
					}
					if fails && regions == "b c" {
						return new(failed())
					}
					return nil
				}
				if r, err := m.run(ctx, "2"); err != nil || r.Outcome == Shipped {
					t.Fatalf("the first run gave %+v and %v", r, err)
				}
				m.hook(filepath.Join(m.mine.Root, "../hooks/pre-push"), "")
				r, err := m.run(t.Context(), "2")
				if want := map[bool]string{false: "2222", true: "1111"}[fails]; err != nil || m.tags() != want ||
					(r.Outcome == Shipped) == fails || r.Outcome == Stopped {
					t.Errorf("the second run gave %+v and %v, with the tags %s", r, err, m.tags())
				}
			})
		}
	}
}

func TestItPushesNothingThatTheCheckoutAloneHas(t *testing.T) {
	m := newTeam(t)
	gentest.Write(t, m.mine, "regions/more.cue", "package regions\nfleets: game: replicas: 9")
	if _, err := m.run(t.Context(), "2"); err == nil || !strings.Contains(err.Error(), "not clean (?? deploy/") {
		t.Errorf("with a new file: %v", err)
	}
	projecttest.Commit(t, m.mine.Root)
	if _, err := m.run(t.Context(), "2"); err == nil || !strings.Contains(err.Error(), "commits that origin/trunk lacks") {
		t.Errorf("with a new commit: %v", err)
	}
	if m.tags() != "1111" {
		t.Errorf("the tags are %s", m.tags())
	}
}
