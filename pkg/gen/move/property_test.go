package move_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
	"fleetgen/pkg/gen/rollback"
)

const studio = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
allFleets: {
	ports: game: containerPort: 7777
	resources: requests: {cpu: 1, memory: "1Gi"}
	configMounts: server: mountPath: "/etc/game"
	autoscaler: buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
}
configs: server: files: ["config/*.ini"]
environments: prod: {}
regions: [Name=string]: clusters: main: server: "https://\(Name).example.com"
regions: {staging: wave: 0, eu: {wave: 1, environment: "prod"}, ap: wave: 1, us: {wave: 2, environment: "prod"}}
`

// world makes random changes to a project, and commits each.
type world struct {
	*testing.T
	*rand.Rand
	project *gen.Project
	regions []string
	// serial makes each value new.
	serial int
	log    []string
}

// A region's templates change only through its own layer, a project-wide setting, or a command that reached it.
// A held region's templates change only through a command that names it.
func TestTemplatesChangeOnlyWhereTheyWereSent(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			for range 20 {
				before := w.templates()
				step := w.step
				if w.IntN(5) == 0 {
					step = w.merge
				}
				allowed := step()
				for region, after := range w.templates() {
					if !maps.Equal(after, before[region]) && !slices.Contains(allowed, region) {
						t.Fatalf("the templates of %s changed in the last of these steps:\n%s", region, strings.Join(w.log, "\n"))
					}
				}
			}
		})
	}
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 25)), regions: []string{"staging", "eu", "ap", "us"}}
	w.project = gentest.Project(t, map[string]string{"project.cue": studio})
	w.write("image", `allFleets: image: "r.example.com/server:0", fleets: {ranked: {}, casual: {}}`)
	gentest.Write(t, w.project, "config/server.ini", "rate = 0\n")
	gentest.Generate(t, w.project)
	w.git("init", "--quiet", "--initial-branch=main")
	projecttest.Commit(t, w.project.Root)
	w.promote(promote.Options{Where: move.Where{Wave: new(0)}})
	projecttest.Commit(t, w.project.Root)
	return w
}

func (w *world) git(args ...string) { projecttest.Git(w.T, w.project.Root, args...) }

func (w *world) write(name, text string) {
	gentest.Write(w.T, w.project, "regions/"+name+".cue", "package regions\n"+text+"\n")
}

// templates returns what each region's templates are, having made sure that out/ has just those.
func (w *world) templates() map[string]map[string]string {
	result, err := w.project.Check(w.Context(), "")
	if err != nil || result.Findings.HasErrors() || len(result.Drift) > 0 {
		w.Fatalf("check: %v %+v after these steps:\n%s", err, result, strings.Join(w.log, "\n"))
	}
	m, _, _ := w.project.LoadValid()
	all := map[string]map[string]string{}
	for _, region := range m.Regions {
		all[region.Name] = gen.Templates(m, region)
	}
	return all
}

func (w *world) unheld(regions ...string) []string {
	m, _, _ := w.project.Load()
	return slices.DeleteFunc(slices.Clone(regions), func(region string) bool { return m.Hold(region) != "" })
}

// step makes one change, and returns the regions whose templates may change through it.
func (w *world) step() (allowed []string) {
	defer func() { projecttest.Commit(w.T, w.project.Root) }()
	w.serial++
	n, region := w.serial, w.regions[w.IntN(len(w.regions))]
	image := fmt.Sprintf("r.example.com/server:%d", n)
	where := []move.Where{{Regions: []string{region}}, {Wave: new(w.IntN(3))}, {Wave: new(0)}, {All: true}}[w.IntN(4)]
	edit := func(file, format string, args ...any) {
		w.log = append(w.log, fmt.Sprintf(format, args...))
		w.write(file, fmt.Sprintf(format, args...))
	}
	switch w.IntN(16) {
	case 0:
		edit("shared", `allFleets: env: SHARED: "%d"`, n)
	case 1:
		edit("prod", `environments: prod: {nodeSelector: pool: "p%d", fleets: ranked: args: ["-%d"]}`, n, n)
	case 2:
		w.log = append(w.log, "edit the config")
		gentest.Write(w.T, w.project, "config/server.ini", fmt.Sprintf("rate = %d\n", n))
	case 3:
		edit("image", `allFleets: image: %q, fleets: {ranked: {}, casual: {}}`, image)
	case 4:
		edit(fmt.Sprint("mode", n), `fleets: mode%d: extends: "ranked"`, n)
	case 5:
		edit("size", `fleets: ranked: autoscaler: buffer: maxReplicas: %d`, 20+n)
	case 6:
		edit(region, `regions: %s: allFleets: env: OWN: "%d"`, region, n)
		allowed = w.unheld(region)
	case 7:
		edit("pool", `project: nodeSelector: zone: "z%d"`, n)
		allowed = w.unheld(w.regions...)
	case 8:
		return w.promote(promote.Options{Where: where})
	case 9, 10:
		return w.promote(promote.Options{Where: where, Images: []string{image}})
	case 11:
		return w.promote(promote.Options{Where: where, From: w.regions[w.IntN(2)], Release: w.IntN(2) == 0})
	case 12:
		return w.promote(promote.Options{Where: where, Workload: "ranked", Tag: fmt.Sprint(n)})
	case 13:
		hold := []string{"", "a final"}[w.IntN(2)]
		w.promote(promote.Options{Where: move.Where{Regions: []string{region}}, Hold: hold, Release: hold == ""})
		return nil
	default:
		options := rollback.Options{Where: where, Workloads: [][]string{nil, nil, {"ranked"}}[w.IntN(3)]}
		return w.command(options, where, false, func() (*move.Result, error) {
			return rollback.Run(w.Context(), w.project, options)
		})
	}
	result, err := w.project.Generate(w.Context(), gen.GenerateOptions{})
	if err != nil {
		w.Fatal(err)
	}
	if result.Findings.HasErrors() {
		w.refused(result, "breaks-hold")
		w.git("reset", "--quiet", "--hard")
		w.git("clean", "--quiet", "--force")
	}
	return allowed
}

func (w *world) promote(options promote.Options) []string {
	return w.command(options, options.Where, options.Release, func() (*move.Result, error) {
		return promote.Run(w.Context(), w.project, options)
	})
}

// command runs a command, and returns the regions that it may reach, judging by the holds before it.
func (w *world) command(options any, where move.Where, release bool, run func() (*move.Result, error)) []string {
	m, _, _ := w.project.Load()
	allowed := slices.Clone(where.Regions)
	for _, region := range m.Regions {
		hold := m.HoldOf(region.Name)
		if (where.All || where.Wave != nil && *where.Wave == region.Wave) && (hold == nil || release && hold.Rollback) {
			allowed = append(allowed, region.Name)
		}
	}
	w.log = append(w.log, fmt.Sprintf("%T %+v, which may reach %v", options, options, allowed))
	result, err := run()
	if err != nil {
		w.Fatal(err)
	}
	if result.Findings.HasErrors() {
		w.refused(result.Result, "withdrawn", "no-rollback")
		return nil
	}
	return allowed
}

func (w *world) refused(result *gen.Result, expected ...string) {
	for _, f := range result.Findings {
		if f.Severity == "error" && !slices.Contains(expected, f.Rule) {
			w.Fatalf("%v in the last of these steps:\n%s", f, strings.Join(w.log, "\n"))
		}
	}
	w.log = append(w.log, "  refused")
}

// merge makes one change on a branch and one on main, and merges them as a team would: it gives up on a conflict in
// the input, settles one in out/ by generating, and lets CI stop the result.
func (w *world) merge() []string {
	w.log = append(w.log, "on a branch:")
	w.git("switch", "--quiet", "--force-create", "side")
	onSide := w.step()
	w.log = append(w.log, "on main, before merging:")
	w.git("switch", "--quiet", "main")
	onMain := w.step()
	w.git("tag", "--force", "unmerged")
	unheld := w.unheld(w.regions...)
	_, _ = projecttest.TryGit(w.T, w.project.Root, "merge", "--no-commit", "--no-ff", "side") // conflicts are found below
	conflicts := projecttest.Git(w.T, w.project.Root, "diff", "--name-only", "--diff-filter=U", "--", "regions", "config")
	passes := func(result *gen.Result, err error) bool { return err == nil && !result.Findings.HasErrors() }
	if conflicts == "" && passes(w.project.Generate(w.Context(), gen.GenerateOptions{})) {
		projecttest.Commit(w.T, w.project.Root)
		if passes(w.project.Check(w.Context(), "unmerged")) {
			// What the branch did reaches no region that main has put on hold meanwhile, unless the branch named it.
			return append(onMain, slices.DeleteFunc(onSide, func(region string) bool {
				return !slices.Contains(unheld, region) && !w.heldOnSide(region)
			})...)
		}
	}
	w.log = append(w.log, "  not merged")
	w.git("reset", "--quiet", "--hard", "unmerged")
	w.git("clean", "--quiet", "--force", "-d")
	return onMain
}

// heldOnSide reports whether a region was held before the branch began, so that the branch had to name it.
func (w *world) heldOnSide(region string) bool {
	return strings.Contains(projecttest.Git(w.T, w.project.Root, "show", "side^:"+revision.RecordFile(region)), "\nhold:")
}
