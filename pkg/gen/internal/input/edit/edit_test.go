package edit_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const cueHead = "package regions\n\n"

// Each case is also run with CRLF, with a byte order mark, and in UTF-16.
func TestPreferred(t *testing.T) {
	for _, tc := range []struct {
		name, ext, before string
		// change is "path=value", or a path to delete.
		change, after string
	}{
		{"plain", "yaml", "images:\n  eu:\n    a: x:1 # why\n", "images.eu.a=x:2", "images:\n  eu:\n    a: x:2 # why\n"},
		{
			"keeps double quotes", "yaml", "images:\n  eu:\n    \"a\": \"x:\\\"1\"\n", "images.eu.a=x:2",
			"images:\n  eu:\n    \"a\": \"x:2\"\n",
		},
		{"single quotes in flow", "yml", "images: {eu: {a: 'it''s'}}\n", "images.eu.a=x:2", "images: {eu: {a: \"x:2\"}}\n"},
		{
			"single quotes in a block", "yml", "images:\n  eu:\n    a: 'x:1'\n", "images.eu.a=x:2",
			"images:\n  eu:\n    a: 'x:2'\n",
		},
		{"after wide letters", "yaml", "holds: {é: \"ü\", eu: ä} # ö\n", "holds.eu=b", "holds: {é: \"ü\", eu: \"b\"} # ö\n"},
		{
			"an alias", "yaml", "images:\n  us: {a: &i x:1}\n  eu:\n    a: *i\n", "images.eu.a=x:2",
			"images:\n  us: {a: &i x:1}\n  eu:\n    a: x:2\n",
		},
		{
			"folded text", "yaml", "holds:\n  eu: >\n    one\n\n    two\n\n  us: b\n", "holds.eu=c",
			"holds:\n  eu: c\n\n  us: b\n",
		},
		{"no value", "yaml", "images:\n  eu:\n    a: # none\n", "images.eu.a=x:2", "images:\n  eu:\n    a: x:2 # none\n"},
		{
			"its own indent", "yaml", "images:\n    us:\n        a: x:1 # c\n\n# end\n", "images.eu.a=x:2",
			"images:\n    us:\n        a: x:1 # c\n    eu:\n        a: x:2\n\n# end\n",
		},
		{
			"as init writes it", "yaml", "# pins\nimages: {} # none\n", "images.eu.a=x:2",
			"# pins\nimages: # none\n  eu:\n    a: x:2\n",
		},
		{"null", "yaml", "images:\n  eu: ~\nholds:\n", "images.eu.a=x:2", "images:\n  eu:\n    a: x:2\nholds:\n"},
		{"nothing after the colon", "yaml", "images:", "images.eu.a=x:2", "images:\n  eu:\n    a: x:2"},
		{"only comments", "yaml", "# pins\n# more", "images.eu.a=x:2", "# pins\n# more\nimages:\n  eu:\n    a: x:2\n"},
		{
			"documents", "yaml", "---\n---\nholds: {}\n---\nimages:\n  us: {}\n...\n", "images.eu.a=x:2",
			"---\n---\nholds: {}\n---\nimages:\n  us: {}\n  eu:\n    a: x:2\n...\n",
		},
		{
			"flow", "yaml", "images: {us: {a: b}} # }\n", "images.eu.a=x:2",
			"images: {us: {a: b}, \"eu\": {\"a\": \"x:2\"}} # }\n",
		},
		{"text stays text", "yaml", "images: {}\n", "images.no.012=1e3", "images:\n  \"no\":\n    \"012\": \"1e3\"\n"},
		{"a reason stays text", "yaml", "holds: {}\n", "holds.eu=bad: #1\n\"x\"", "holds:\n  eu: \"bad: #1\\n\\\"x\\\"\"\n"},
		{
			"delete", "yaml", "images:\n  # all\n  eu: # c\n    a: x\n  us:\n    a: y\n", "images.eu",
			"images:\n  # all\n  us:\n    a: y\n",
		},
		{
			"delete the last", "yaml", "regions:\n  eu:\n    fleets: # c\n      a: {}\n    wave: 1\n", "regions.eu.fleets.a",
			"regions:\n  eu:\n    fleets: {} # c\n    wave: 1\n",
		},
		{
			"delete an item", "yaml", "project:\n  waivers:\n  - rule: a\n    region: b\n  # - next\n  - rule: c\n",
			"project.waivers.0",
			"project:\n  waivers:\n  # - next\n  - rule: c\n",
		},
		{"delete in flow", "yaml", "holds: {us: a, eu: b}\n", "holds.eu", "holds: {us: a}\n"},

		{
			"set", "json", "{\"images\": {\"eu\": {\"a\": \"x:1\"}}}\n", "images.eu.a=x:2",
			"{\"images\": {\"eu\": {\"a\": \"x:2\"}}}\n",
		},
		{
			"add", "json", "{\n  \"images\": {\n    \"us\": {}\n  }\n}\n", "images.eu.a=x",
			"{\n  \"images\": {\n    \"us\": {},\n    \"eu\": {\"a\": \"x\"}\n  }\n}\n",
		},
		{"add to nothing", "json", "{}\n", "holds.eu=x", "{\"holds\": {\"eu\": \"x\"}}\n"},
		{
			"delete the last", "json", "{\"holds\": {\n \"us\": \"a\",\n \"eu\": \"b\"\n}}\n", "holds.eu",
			"{\"holds\": {\n \"us\": \"a\"\n}}\n",
		},
		{
			"delete the first", "json", "{\"holds\": {\"eu\": \"b\", \"us\": \"a\"}}\n", "holds.eu",
			"{\"holds\": {\"us\": \"a\"}}\n",
		},

		{
			"braces", "cue", "regions: eu: {\n\twave: 1 // c\n}\n", "regions.eu.state=draining",
			"regions: eu: {\n\twave: 1 // c\n\tstate: \"draining\"\n}\n",
		},
		{
			"one line", "cue", "regions: eu: _a & {wave: 1}\n", "regions.eu.state=draining",
			"regions: eu: _a & {wave: 1, state: \"draining\"}\n",
		},
		{"empty", "cue", "regions: eu: {}\n", "regions.eu.state=draining", "regions: eu: {state: \"draining\"}\n"},
		{
			"shorthand", "cue", "regions: \"eu-1\": wave: 1 // c\nregions: us: wave: 2\n", "regions.eu-1.state=draining",
			"regions: \"eu-1\": wave: 1 // c\nregions: \"eu-1\": state: \"draining\"\nregions: us: wave: 2\n",
		},
		{
			"a default", "cue", "regions: eu: state: *\"active\" | string // c\n", "regions.eu.state=draining",
			"regions: eu: state: \"draining\" // c\n",
		},
		{
			"declared twice", "cue", "regions: eu: state: _s\nregions: eu: {state: \"active\"}\n", "regions.eu.state=draining",
			"regions: eu: state: \"draining\"\nregions: eu: {state: \"draining\"}\n",
		},
		{
			"a comprehension", "cue", "for n in _all {regions: (n): {}}\n", "regions.eu.state=draining",
			"for n in _all {regions: (n): {}}\nregions: eu: state: \"draining\"\n",
		},
		{
			"delete each", "cue", "// Regions.\nregions: eu: {\n\twave: 1\n}\n\nregions: {\n\tus: {} // u\n\teu: a: 1 // e\n}\n",
			"regions.eu",
			"// Regions.\n\nregions: {\n\tus: {} // u\n}\n",
		},
		{"delete between blank lines", "cue", "a: 1\n\nregions: eu: {}\n\nb: 2\n", "regions.eu", "a: 1\n\nb: 2\n"},
		{
			"delete an item", "cue", "project: waivers: [\n\t{a: 1},\n\t{a: 2},\n]\n", "project.waivers.0",
			"project: waivers: [\n\t{a: 2},\n]\n",
		},
		{
			"delete an inline item", "cue", "project: waivers: [{\n\ta: 1\n}, {\n\ta: 2\n}]\n", "project.waivers.1",
			"project: waivers: [{\n\ta: 1\n}]\n",
		},
	} {
		if tc.ext == "cue" {
			tc.before, tc.after = cueHead+tc.before, cueHead+tc.after
		}
		for form, save := range savedForms() {
			if form == "crlf" && !strings.Contains(tc.before, "\n") {
				continue
			}
			t.Run(tc.ext+"/"+tc.name+"/"+form, func(t *testing.T) {
				path, value, set := strings.Cut(tc.change, "=")
				source := manifest.File{Path: "regions/file." + tc.ext, Data: []byte(save(tc.before))}
				change := edit.Change{Path: tree.ParsePath(path), Value: value, Delete: !set}
				if set {
					change.Home = source.Path
				}
				files := edit.Preferred([]manifest.File{source}, []edit.Change{change})
				if len(files) != 1 {
					t.Fatalf("got %q", files)
				}
				if got := string(files[0].Data); got != save(tc.after) {
					t.Errorf("got\n%q, want\n%q", got, save(tc.after))
				}
			})
		}
	}
}

func savedForms() map[string]func(string) string {
	return map[string]func(string) string{
		"lf":   func(s string) string { return s },
		"crlf": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"bom":  func(s string) string { return "\xef\xbb\xbf" + s },
		"utf16": func(s string) string {
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return text
		},
	}
}

// Whatever the file, proposing edits neither panics nor hangs.
func FuzzProposals(f *testing.F) {
	f.Add("images:\n  eu: &a {a: 'x', ? b : !!str c}\n  us: *a\n  l:\n  - - |\n      x\n", 0)
	f.Add("package regions\nimages: eu: X={a: \"x\" @go(), [string]: 1} & (_b)\n", 1)
	f.Add(`{"images": {"eu": {"a": null}, "l": [1, {}]}}`, 2)
	f.Fuzz(func(t *testing.T, text string, kind int) {
		name := "regions/a." + []string{"yaml", "cue", "json"}[(kind%3+3)%3]
		for _, path := range []string{"images.eu.a", "images.eu", "images.us.b", "images.l.0", "holds.eu"} {
			sources := []manifest.File{{Path: name, Data: []byte(text)}}
			change := edit.Change{Path: tree.ParsePath(path), Value: "new-build", Home: name}
			ways := edit.Alternatives(sources, change)
			if files := edit.Preferred(sources, []edit.Change{change}); len(files) > 0 {
				ways = append(ways, files)
			}
			for _, files := range ways {
				if len(files) != 1 || files[0].Path != name || !strings.Contains(string(files[0].Data), "new-build") {
					t.Errorf("setting %s proposes %q", path, files)
				}
			}
			edit.Alternatives(sources, edit.Change{Path: tree.ParsePath(path), Delete: true})
			if string(sources[0].Data) != text {
				t.Errorf("a proposal for %s changed its source", path)
			}
		}
	})
}

func TestPreferredMakesManyChangesInOneFile(t *testing.T) {
	set := func(path string) edit.Change {
		return edit.Change{Path: tree.ParsePath(path), Value: "new", Home: "regions/images.yaml"}
	}
	remove := func(path string) edit.Change { return edit.Change{Path: tree.ParsePath(path), Delete: true} }
	for name, tc := range map[string]struct {
		before  string
		changes []edit.Change
		after   string
	}{
		"new pins": {
			"images: {}\n", []edit.Change{set("images.eu.a"), set("images.eu.c"), set("images.us.a")},
			"images:\n  eu:\n    a: new\n    c: new\n  us:\n    a: new\n",
		},
		"every field of a block": {
			"holds:\n  eu: a\n  # why\n  us: b\n", []edit.Change{remove("holds.eu"), remove("holds.us")},
			"holds: {}\n  # why\n",
		},
		"items of a list, the last first": {
			"a:\n  l: [w, x, y, z]\n", []edit.Change{remove("a.l.3"), remove("a.l.2"), remove("a.l.0")}, "a:\n  l: [x]\n",
		},
	} {
		sources := []manifest.File{{Path: "regions/images.yaml", Data: []byte(tc.before)}}
		if got := edit.Preferred(sources, tc.changes); len(got) != 1 || string(got[0].Data) != tc.after {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAPinsOwnFileGoesWithThePin(t *testing.T) {
	path := tree.ParsePath("images.eu.game")
	files := []manifest.File{{Path: "regions/images/eu.game.yaml", Data: []byte("images:\n  eu:\n    game: a:1\n")}}
	if left := edit.Preferred(files, []edit.Change{{Path: path, Delete: true}}); len(left) != 1 || left[0].Data != nil {
		t.Errorf("got %q", left)
	}
}
