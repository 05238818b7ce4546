package validate

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
)

func validateText(t testing.TB, text string, limits gen.Limits) *Result {
	t.Helper()
	result, err := Run(Options{Paths: []string{"-"}, Stdin: strings.NewReader(text), Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const twoMaps = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n" +
	"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b}\ndata:\n  k: no\n"

func TestFilesAsPeopleSaveThemGiveTheSameVerdict(t *testing.T) {
	want := validateText(t, twoMaps, gen.Limits{})
	if len(want.Findings) != 1 || want.Findings[0].Line != 9 || !strings.Contains(want.Findings[0].Remedy, "quote") {
		t.Fatalf("got %+v", want)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoMaps)
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(twoMaps, "\n", "\r\n"),
		"BOM":             "\ufeff" + twoMaps,
		"joined BOMs":     "\ufeff" + strings.Replace(twoMaps, "---\n", "---\n\ufeff", 1),
		"UTF-16":          utf16,
		"empty documents": twoMaps + "---\n# nothing\n---\n",
		"no last newline": strings.TrimSpace(twoMaps),
	} {
		if got := validateText(t, text, gen.Limits{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestJSONAndLists(t *testing.T) {
	const good = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"u": "a\/b \ud83c\udfae"}}`
	const bad = "\"metadata\": {\"name\": \"b\"},\n\t\"data\": {\"n\": 1}}"
	const typed = `{"apiVersion": "v1", "kind": "ConfigMap", `
	for name, text := range map[string]string{
		"stream":     good + typed + bad,
		"list":       `{"apiVersion": "v1", "kind": "List", "items": [` + good + ", " + typed + bad + "]}",
		"typed list": `{"apiVersion": "v1", "kind": "ConfigMapList", "items": [` + good + ", {" + bad + "]}",
	} {
		got := validateText(t, text, gen.Limits{})
		if got.Checked.Objects != 2 || len(got.Findings) != 1 ||
			got.Findings[0].Pos.String() != "<stdin>:2:11" || got.Findings[0].Path != "data.n" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestUnreadableInputNamesItsCause(t *testing.T) {
	limits := gen.DefaultLimits()
	limits.InputMiB = 1
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(twoMaps)
	for text, want := range map[string]string{
		strings.Repeat("#", 1<<20+1): "larger than 1 MiB",
		utf16:                        "UTF-16",
		"a: {{ b }}":                 "unrendered",
		"a: '{{ b }}'\nc: [":         "did not find expected",
		"a:\n\tb: 1":                 "tab",
		"a:\u00a0b\nc: d":            "no-break space",
		"```yaml\na: b\n```":         "code fence",
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: '1e-999999999'}}}": "not a quantity",
		"[1, 2]": "want an object",
		strings.Repeat(`{"a":`, 20000) + "1" + strings.Repeat("}", 20000): "depth",
		strings.Replace(twoMaps, "---\n", "", 1):                          "written twice",
	} {
		if got := validateText(t, text, limits).Findings; !got.HasErrors() || !strings.Contains(got[0].Message, want) {
			t.Errorf("%.40q: got %+v, want %q", text, got, want)
		}
	}
}

func FuzzValidate(f *testing.F) {
	seeds, _ := filepath.Glob("../../../testdata/incidents/*.yaml")
	more, _ := filepath.Glob("../../../testdata/admission/cases/*-s[cp]*.yaml")
	for _, seed := range append(seeds, more...) {
		data, _ := os.ReadFile(seed)
		f.Add(data)
	}
	f.Add([]byte(`{"kind": "List", "items": [null, 1.5e3, ` +
		`{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [null]}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := Run(Options{Paths: []string{"-"}, Stdin: bytes.NewReader(data)})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			if finding.Severity == diag.Error && (finding.Line < 1 || finding.Message == "" || finding.Remedy == "") {
				t.Errorf("a finding lacks its line, message or remedy: %+v", finding)
			}
		}
	})
}

func TestWithoutHelmChartsAreOneError(t *testing.T) {
	t.Setenv("PATH", "")
	const chart = "{apiVersion: v2, name: game, version: 1.0.0}"
	findings := validateFiles(t, map[string]string{
		"a/Chart.yaml": chart, "b/Chart.yaml": chart, "a/templates/map.yaml": `{{ include "map" . }}`,
	}).Findings
	if len(findings) != 1 || !findings.HasErrors() || !strings.Contains(findings[0].Message, "helm is not installed") {
		t.Errorf("got %v", findings)
	}
}

// validateFiles validates a new folder that holds some files.
func validateFiles(t *testing.T, files map[string]string) *Result {
	t.Helper()
	dir, fsys := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	result, err := Run(Options{Dir: dir, Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}
