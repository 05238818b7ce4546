package gen_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func outOf(t testing.TB, p *gen.Project) map[string]string {
	t.Helper()
	return gentest.ReadTree(t, filepath.Join(p.Root, "out"))
}

func TestDisruptiveEditsAreRefused(t *testing.T) {
	edit := func(name, old, replacement string) func(*gen.Project) manifest.File {
		return func(p *gen.Project) manifest.File { return gentest.Replaced(t, p, "regions/"+name, old, replacement) }
	}
	add := func(text string) func(*gen.Project) manifest.File {
		return func(*gen.Project) manifest.File {
			return manifest.File{Path: "regions/z.cue", Data: []byte("package regions\n" + text)}
		}
	}
	for name, c := range map[string]struct {
		edit func(*gen.Project) manifest.File
		want string
	}{
		"fleet renamed":   {add(`fleets: lobby: name: "foyer"`), "drops-fleet regions/z.cue:2"},
		"fleet absent":    {add(`regions: "eu-west": fleets: lobby: state: "absent"`), "drops-fleet regions/z.cue:2"},
		"fleet null":      {add(`regions: "eu-west": fleets: lobby: null`), "drops-fleet regions/z.cue:2"},
		"namespace moved": {add(`regions: "eu-west": namespace: "games"`), "drops-fleet regions/z.cue:2"},
		"cluster absent":  {add(`regions: "us-east": clusters: blue: state: "absent"`), "drops-fleet regions/z.cue:2"},
		"server moved":    {edit("eu-west.cue", "https://eu-west.", "https://eu-new."), "drops-fleet regions/eu-west.cue:4"},
		"region deleted": {func(*gen.Project) manifest.File {
			return manifest.File{Path: "regions/us-east.cue"}
		}, "drops-fleet regions:0"},
		"replicas dropped": {
			add(`regions: "eu-west": fleets: lobby: {replicas: null, autoscaler: buffer: {bufferSize: 2, maxReplicas: 3}}`),
			"drops-replicas regions/z.cue:2",
		},
		"service's too": {
			edit("services.cue", "replicas: 2\n", "autoscaler: {maxReplicas: 3, metrics: []}\nresources: requests: cpu: 1\n"),
			"drops-replicas regions/services.cue:11",
		},

		"draining":         {add(`regions: "eu-west": state: "draining"`), ""},
		"autoscaler added": {add(`fleets: lobby: autoscaler: buffer: {bufferSize: 2, maxReplicas: 3}`), ""},
		"server respelt":   {edit("eu-west.cue", "k8s.example.com", "k8s.example.com:443/"), ""},
		"cluster renamed":  {edit("eu-west.cue", "clusters: main", "clusters: first"), ""},
		"service removed":  {add(`regions: "eu-west": services: queue: null`), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := gentest.ExampleWith(t)
			gentest.Generate(t, p)
			before, edited := gentest.ReadTree(t, p.Root), p.With(c.edit(p))
			result, err := edited.Generate(t.Context(), gen.GenerateOptions{})
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, f := range result.Findings {
				got += fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line)
			}
			if got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			if c.want == "" {
				return
			}
			if !maps.Equal(before, gentest.ReadTree(t, p.Root)) {
				t.Error("a refusal changed files")
			}
			if result, err := edited.Generate(t.Context(), gen.GenerateOptions{AllowDisruption: true}); err != nil ||
				result.Findings.HasErrors() {
				t.Errorf("with --allow-disruption: %v %+v", err, result)
			}
		})
	}
}

func TestRefusalOutlivesDamageToOut(t *testing.T) {
	for _, lost := range []string{"overlays", "argocd", ".fleetgen-index"} {
		p := gentest.ExampleWith(t)
		gentest.Generate(t, p)
		if err := os.RemoveAll(filepath.Join(p.Root, "out", lost)); err != nil {
			t.Fatal(err)
		}
		result, err := p.With(manifest.File{Path: "regions/us-east.cue"}).Generate(t.Context(), gen.GenerateOptions{})
		if err != nil || len(result.Findings) != 1 || result.Findings[0].Rule != "drops-fleet" {
			t.Errorf("without %s: %v %+v", lost, err, result)
		}
	}
}

func TestAddingARegionChangesNoOtherRegionsFiles(t *testing.T) {
	before, after := gentest.ExampleWith(t),
		gentest.ExampleWith(t, "z.cue", `regions: ap: {clusters: a: server: "https://ap", timeZone: "UTC"}`)
	gentest.Generate(t, before)
	gentest.Generate(t, after)
	now := outOf(t, after)
	for name, text := range outOf(t, before) {
		shared := name == ".fleetgen-index" || name == "argocd/applicationset.yaml" || name == "argocd/kustomization.yaml" ||
			strings.HasPrefix(name, "argocd-settings/")
		if !shared && now[name] != text {
			t.Errorf("%s changed", name)
		}
	}
}

func TestAClusterHasItsOwnObjectsOnlyWhereItDiffers(t *testing.T) {
	p := gentest.ExampleWith(t, "z.cue", `
regions: "us-east": clusters: green: fleets: lobby: replicas: 9
regions: "eu-west": clusters: main: fleets: lobby: replicas: 7
regions: staging: clusters: main: fleets: lobby: replicas: 2`)
	gentest.Generate(t, p)
	out := outOf(t, p)
	for name, want := range map[string]string{
		"clusters/us-east/blue/kustomization.yaml": "- ../../../overlays/us-east\n",
		"clusters/staging/main/kustomization.yaml": "- ../../../overlays/staging\n",
		"clusters/us-east/green/fleet-lobby.yaml":  "replicas: 9\n",
		"overlays/us-east/fleet-lobby.yaml":        "replicas: 3\n",
		"clusters/eu-west/main/kustomization.yaml": "- ../../../overlays/eu-west\n",
		"overlays/eu-west/fleet-lobby.yaml":        "replicas: 7\n",
	} {
		if !strings.Contains(out[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, out[name])
		}
	}
}

func TestRegionsShareOneCopyOfALargeConfig(t *testing.T) {
	out := gentest.BuildExample(t, `configs: large: data: text: "`+strings.Repeat("x", 100<<10)+`"
fleets: lobby: configMounts: large: mountPath: "/etc/large"`)
	files, copies := 0, map[*byte]bool{}
	for _, file := range out.Files {
		if strings.HasSuffix(file.Path, "/config-large.yaml") {
			files++
			copies[&file.Data[0]] = true
		}
	}
	if files < 3 || len(copies) != 1 {
		t.Errorf("%d files have %d copies in memory", files, len(copies))
	}
}

func TestInputAsPeopleSaveIt(t *testing.T) {
	clean := gentest.ExampleWith(t)
	gentest.Generate(t, clean)
	everyFile := func(change func(string) string) func(map[string]string) {
		return func(files map[string]string) {
			for name, text := range files {
				files[name] = change(text)
			}
		}
	}
	for name, vary := range map[string]func(map[string]string){
		"CRLF":             everyFile(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }),
		"CR":               everyFile(func(s string) string { return strings.ReplaceAll(s, "\n", "\r") }),
		"BOM":              everyFile(func(s string) string { return "\ufeff" + s }),
		"no final newline": everyFile(strings.TrimSpace),
		"UTF-16": everyFile(func(s string) string {
			var b strings.Builder
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				b.Write([]byte{byte(unit), byte(unit >> 8)})
			}
			return b.String()
		}),
		".yml": func(f map[string]string) { f["images.yml"] = f["images.yaml"]; delete(f, "images.yaml") },
		"JSON": func(f map[string]string) {
			f["images.json"] = `{"images": {"staging": {"ranked": "registry.example.com\/arena\/server:1.5.0"}}}`
			delete(f, "images.yaml")
		},
		"empty documents": func(f map[string]string) {
			f["images.yaml"] = "---\n---\n" + f["images.yaml"] + "---\nimages:\n...\n"
		},
		"empty files": func(f map[string]string) {
			maps.Copy(f, map[string]string{
				"a.cue": "", "b.cue": "// later\n", "c.yaml": "", "d.yaml": "# later\n", "e.json": "\n", "f.yaml": "images:\n",
			})
		},
		"other files": func(f map[string]string) {
			f["README.md"], f[".#eu-west.cue"], f["eu-west.cue~"], f["x_tool.cue"] = "{", "{", "{", "{"
		},
	} {
		files := gentest.ReadTree(t, filepath.Join(clean.Root, "regions"))
		vary(files)
		p := gentest.Project(t, files)
		gentest.Generate(t, p)
		if !maps.Equal(outOf(t, p), outOf(t, clean)) {
			t.Errorf("%s gives other output", name)
		}
	}
}

func TestTheRepositorysIgnoreRulesHideNoGeneratedFile(t *testing.T) {
	p := gentest.New(t)
	gentest.Write(t, p, ".gitignore", "[Rr]elease/\n*account*\n.*\n*.swp\n")
	gentest.Generate(t, p)
	gentest.Write(t, p, "out/notes.swp", "an editor's file")
	if _, err := gitref.Run(t.Context(), p.Root, "init", "--quiet"); err != nil {
		t.Fatal(err)
	}
	ignored, err := gitref.Run(t.Context(), p.Root, "ls-files", "--others", "--ignored", "--exclude-standard", "out")
	if got := strings.TrimSpace(ignored); err != nil || got != "out/notes.swp" {
		t.Errorf("git ignores %q, %v", got, err)
	}
}

func TestTwoRunsAtOnce(t *testing.T) {
	p, alone := gentest.ExampleWith(t), gentest.ExampleWith(t)
	gentest.Generate(t, alone)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if result, err := p.Generate(t.Context(), gen.GenerateOptions{}); err != nil || result.Findings.HasErrors() {
				t.Error(result, err)
			}
		})
	}
	runs.Wait()
	if !maps.Equal(outOf(t, p), outOf(t, alone)) {
		t.Error("out/ differs from that of one run")
	}
}

func FuzzLoad(f *testing.F) {
	for _, m := range projecttest.Mistakes(f) {
		for name, text := range m.Added {
			f.Add(strings.TrimPrefix(text, "package regions\n"), strings.HasSuffix(name, ".cue"))
		}
	}
	for _, text := range projecttest.Random(1) {
		f.Add(strings.TrimPrefix(text, "package regions"), true)
	}
	base := gentest.ExampleWith(f)
	f.Fuzz(func(t *testing.T, text string, isCUE bool) {
		file := manifest.File{Path: "regions/fuzz.yaml", Data: []byte(text + "\n")}
		if isCUE {
			file = manifest.File{Path: "regions/fuzz.cue", Data: []byte("package regions\n" + text)}
		}
		for _, finding := range gentest.Findings(t, base.With(file)) {
			if finding.File == "" || finding.Rule == "" || finding.Message == "" || finding.Remedy == "" {
				t.Errorf("an incomplete finding: %+v", finding)
			}
		}
	})
}
