package configs

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// folder writes files into a new project folder. A content that starts with "-> " makes a link.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	for name, content := range files {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// loadGame loads a project whose config "game" has a shared layer and one in the region, both written in YAML.
func loadGame(t *testing.T, dir, shared, regional string) (*model.Config, diag.Findings) {
	t.Helper()
	docs, err := tree.ParseYAML("input", []byte("configs: {game: "+shared+"}\n"+
		"regions: {eu: {clusters: {main: {}}, configs: {game: "+regional+"}}}"))
	if err != nil {
		t.Fatal(err)
	}
	project, findings := resolve.Project(docs[0])
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	findings, err = Load(dir, project)
	if err != nil {
		t.Fatal(err)
	}
	return project.Regions[0].Clusters[0].Config("game"), findings
}

func TestLayersDecideTheContents(t *testing.T) {
	dir := folder(t, map[string]string{
		"config/a.ini": "a", "config/b.ini": "b", "config/.DS_Store": "x", "config/old.ini/c": "c", "eu/a.ini": "eu",
		"config/link.cfg": "-> ../eu/a.ini",
	})
	for _, c := range []struct {
		name, shared, regional string
		want                   map[string]string
	}{
		{"a wildcard skips folders and hidden files", `{files: [config/*]}`, `{}`,
			map[string]string{"a.ini": "a", "b.ini": "b", "link.cfg": "eu"}},
		{"a file may be named twice", `{files: ["config/?.ini", ./config/a.ini]}`, `{}`,
			map[string]string{"a.ini": "a", "b.ini": "b"}},
		{"a hidden file may be named", `{files: [config/.DS_Store]}`, `{}`, map[string]string{".DS_Store": "x"}},
		{"a later list replaces the earlier", `{files: [config/*.ini]}`, `{files: [eu/*]}`,
			map[string]string{"a.ini": "eu"}},
		{"later data replaces or removes a file", `{files: [config/*.ini]}`, `{data: {a.ini: new, b.ini: null}}`,
			map[string]string{"a.ini": "new"}},
		{"a later file replaces data", `{data: {a.ini: old, MODE: duel}}`, `{files: [eu/a.ini]}`,
			map[string]string{"a.ini": "eu", "MODE": "duel"}},
	} {
		config, findings := loadGame(t, dir, c.shared, c.regional)
		if len(findings) > 0 || !maps.Equal(config.Contents, c.want) {
			t.Errorf("%s: got %+v and %v, want %v", c.name, config, findings, c.want)
		}
	}
}

func TestAMisspeltRemovalIsReported(t *testing.T) {
	dir := folder(t, map[string]string{"debug.ini": "d"})
	const shared = `{files: [debug.ini], data: {CHEATS_A: "on", CHEATS_B: "on"}}`
	for regional, want := range map[string]string{
		`{data: {debgu.ini: null}}`:            `did you mean "debug.ini"?`,
		`{data: {CHAETS_A: null}}`:             `did you mean "CHEATS_A"?`,
		`{data: {CHEATS_A: null}}`:             "",
		`{data: {debug.ini: null}}`:            "",
		`{data: {UNRELATED: null}}`:            "",
		`{data: {TICK_A: "60", TICK_B: null}}`: "",
	} {
		_, findings := loadGame(t, dir, shared, regional)
		got := ""
		for _, f := range findings {
			got += f.Remedy
		}
		if got != want {
			t.Errorf("%s: got %v, want the remedy %q", regional, findings, want)
		}
	}
}

func TestOnlyTextLosesItsCarriageReturns(t *testing.T) {
	for onDisk, want := range map[string]string{
		"a=1\r\nb=2\r\n":            "a=1\nb=2\n",
		"name=Jos\xe9\r\n":          "name=Jos\xe9\n",
		"\xef\xbb\xbfa=1\r\n":       "\xef\xbb\xbfa=1\n",
		"\xff\xfea\x00\r\x00\n\x00": "\xff\xfea\x00\r\x00\n\x00",
		"\x89PNG\r\n\x1a\n":         "\x89PNG\r\n\x1a\n",
		"\x00\r\n":                  "\x00\r\n",
		"a\rb\r\n":                  "a\rb\r\n",
		"":                          "",
	} {
		config, findings := loadGame(t, folder(t, map[string]string{"f": onDisk}), `{files: [f]}`, `{}`)
		if len(findings) > 0 || config.Contents["f"] != want {
			t.Errorf("%q: got %+v and %v, want %q", onDisk, config, findings, want)
		}
	}
}

func TestTheNameFollowsTheContentAlone(t *testing.T) {
	dir := folder(t, map[string]string{"a": "1\r\n"})
	name := func(config string) string {
		loaded, _ := loadGame(t, dir, config, `{}`)
		return loaded.ObjectName
	}
	// A name that changed between releases of fleetgen would replace servers.
	const want = "game-84e6f3726c"
	for _, same := range []string{`{data: {a: "1\n", b: "2"}}`, `{data: {b: "2"}, files: [a], labels: {x: z}}`} {
		if got := name(same); got != want {
			t.Errorf("%s is named %s, want %s", same, got, want)
		}
	}
	for _, other := range []string{
		`{data: {a: "1\n", c: "2"}}`, `{data: {a: "1", b: "\n2"}}`, `{data: {a: "1\nb 1\n2"}}`,
	} {
		if name(other) == want {
			t.Errorf("%s has the same name as other content", other)
		}
	}
}

func TestEachMistakeGivesOneFindingAtItsLine(t *testing.T) {
	dir := folder(t, map[string]string{
		"config/a.ini": "a", "other/a.ini": "b", "odd/my file.ini": "", "out/x.yaml": "", "../secret/key": "outside",
		"links/file": "-> ../../secret/key", "links/folder": "-> ../../secret", "links/broken": "-> nowhere",
		"big/a": strings.Repeat("a", maxBytes), "big/b": "b", "huge": strings.Repeat("a", 3*maxBytes),
	})
	for config, want := range map[string]string{
		`{files: [config/*.cfg]}`:                   `config-file files[0]: "config/*.cfg" matches no file`,
		`{files: [config/a.ini, Config/a.ini]}`:     `config-file files[1]: "Config/a.ini" matches no file`,
		`{files: [config/]}`:                        `config-file files[0]: config is a folder`,
		`{files: ["config/[a"]}`:                    `config-file files[0]: "config/[a" is not a valid pattern`,
		`{files: ["**/*.ini"]}`:                     `config-file files[0]: ** does not search subfolders`,
		`{files: [out/*]}`:                          `config-file files[0]: out/x.yaml is one of fleetgen's own`,
		`{files: [../secret/key]}`:                  `config-file files[0]: "../secret/key" matches no file`,
		`{files: [links/file]}`:                     `config-file files[0]: links/file cannot be read`,
		`{files: [links/folder/*]}`:                 `config-file files[0]: links/folder cannot be read`,
		`{files: [links/broken]}`:                   `config-file files[0]: links/broken cannot be read`,
		`{files: [config/*, other/*]}`:              `config-key files[1]: config/a.ini and other/a.ini would both`,
		`{files: [config/a.ini], data: {a.ini: x}}`: `config-key data.a.ini: config/a.ini has this key too`,
		`{files: [odd/*]}`:                          `config-key files[0]: "my file.ini" cannot be the key`,
		`{data: {..a: x}}`:                          `config-key data...a: "..a" cannot be the key`,
		`{files: [], data: {a: null}}`:              `config-key configs.game: the config has no keys`,
		`{files: [big/b, big/a]}`:                   `config-size files[1]: the config holds 1048577 bytes`,
		`{files: [huge]}`:                           `config-size files[0]: huge has 3145728 bytes`,
	} {
		loaded, findings := loadGame(t, dir, config, `{}`)
		if loaded != nil || len(findings) != 1 {
			t.Errorf("%s: got %v, want one finding and no config", config, findings)
			continue
		}
		got := findings[0].Rule + " " + strings.TrimPrefix(findings[0].Path, "configs.game.") + ": " + findings[0].Message
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", config, got, want)
		}
	}
	if _, findings := loadGame(t, dir, `{files: [big/a]}`, `{}`); len(findings) > 0 {
		t.Errorf("exactly 1 MiB is refused: %v", findings)
	}
}
