// Package projecttest makes projects for tests.
package projecttest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Write makes a project in a new folder from files keyed by their name in regions/, and returns its root.
func Write(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		name = filepath.Join(root, "regions", name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// TrickyStrings are texts that some reader of YAML or templates would take for something else.
func TrickyStrings() []string {
	return []string{
		"no", "on", "y", "Off", "true", "null", "~", "012", "0755", "0x1F", "0o17", "089", "1e3", "1234e56", "1_000", "1.10",
		".inf", "12:30",
		"2001-01-01", "=", "<<", "{{x}}", "{{ .name }}", "[a]", "a: b", "# c", "- d", "*e", "&f", "!g", "%h", "@i", "`j`",
		`"k"`, "it's",
		`back\slash`, "two\nlines", "ends\n", "\ttab", " padded ", "cr\r\nlf", "---", "é 世界 🎮", "a\u200bb\u00a0c",
		strings.Repeat("long words fold ", 12),
	}
}

// Random returns the files of a valid project. A seed always gives the same one.
func Random(seed uint64) map[string]string {
	g := generator{rand.New(rand.NewPCG(seed, 1))} //nolint:gosec // it has to repeat
	fleets, services := g.names("fleet", 1, 3), g.names("service", 0, 2)
	hooks := g.chance()
	files := map[string]string{"project.cue": lines(
		"package regions",
		fmt.Sprintf(`project: {name: "p%d", git: url: "https://git.example.com/deploy.git"}`, seed),
		`project: hookImage: "registry.example.com/fleetgen:1.0.0"`,
		`secrets: keys: external: {store: "vault", keys: {current: key: "game/keys", old: {key: "game/keys", property: `+
			`"old"}}}`,
		g.maybe(`secrets: tls: sealed: encryptedData: "tls.key": "AgBy3i4OJSWK+PiTySYZZA=="
secrets: tls: annotations: "sealedsecrets.bitnami.com/cluster-wide": "true"`),
		g.maybe(`objects: rules: {apiVersion: "v1", kind: "ConfigMap", data: motd: `+g.text()+`}`),
		`environments: test: fleets: "`+fleets[0]+`": env: STAGE: "test"`,
	)}
	for _, name := range fleets {
		files[name+".cue"] = fmt.Sprintf("package regions\nfleets: %q: {\n%s}\n", name, g.fleet(hooks))
	}
	for _, name := range services {
		files[name+".cue"] = fmt.Sprintf("package regions\nservices: %q: {\n%s}\n", name, g.service())
	}
	for _, name := range g.names("region", 1, 3) {
		files[name+".cue"] = fmt.Sprintf("package regions\nregions: %q: {\n%s}\n", name, g.region(name, fleets))
	}
	return files
}

type generator struct{ *rand.Rand }

func (g generator) chance() bool               { return g.IntN(2) == 0 }
func (g generator) maybe(line string) string   { return when(g.IntN(3) == 0, line) }
func (g generator) one(lines ...string) string { return lines[g.IntN(len(lines))] }
func (g generator) text() string               { return strconv.Quote(g.one(TrickyStrings()...)) }
func (g generator) between(low, high int) int  { return low + g.IntN(high-low+1) }
func (g generator) image(name string) string {
	return fmt.Sprintf(`image: "registry.example.com/%s:1.%d.0"`, name, g.IntN(20))
}

func (g generator) names(prefix string, least, most int) []string {
	names := make([]string, g.between(least, most))
	for i := range names {
		names[i] = prefix + "-" + string(rune('a'+i))
	}
	return names
}

func when(condition bool, line string) string {
	if condition {
		return line
	}
	return ""
}

func lines(all ...string) string { return strings.Join(all, "\n") + "\n" }
