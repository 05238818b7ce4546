package report

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"fleetgen/pkg/gen/verify"
)

func crashedRun() verify.Report {
	return verify.Report{
		Backend: verify.Kind,
		Steps: []verify.Step{
			{Scope: "kind", Name: "preflight", Seconds: 0.25},
			{Scope: "eu/main", Name: "wait for Fleet/ranked", Seconds: 180, Failure: &verify.Failure{
				Error: "waited 3m0s",
				Diagnosis: verify.Diagnosis{
					Cause: "crash", Fault: verify.Manifests, Summary: "exited with 100%\ncertainty", Remedy: "read its logs",
				},
				Dump: []verify.Section{{Title: "log", Text: "a\t<b>\r\n::error::\x1b[31mboom\x00\n"}},
			}},
			{Scope: "kind", Name: "remove the cluster", Failure: &verify.Failure{
				Error: "stuck", Diagnosis: verify.Diagnosis{
					Cause: "teardown", Fault: verify.Environment, Summary: "stuck", Remedy: "run kind delete",
				},
			}},
		},
		Changes: []string{"Fleet/ranked: replicas 40 is 2"},
	}
}

func TestVerifyProgressPutsTheDiagnosisAboveAnInertDump(t *testing.T) {
	var out strings.Builder
	progress, step := VerifyProgress{Printer{Out: &out}}, crashedRun().Steps[1]
	progress.Started(step)
	progress.Finished(step)
	want := `eu/main: wait for Fleet/ranked ... FAILED (180.0s)
error: waited 3m0s
diagnosis: exited with 100%\ncertainty [crash]. Fix: read its logs
--- log
  | a    <b>
  | ::error::\x1b[31mboom\x00
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestVerifyFormats(t *testing.T) {
	printed := func(format Format) string {
		var out strings.Builder
		if err := (Printer{Out: &out, Format: format}).Verify(crashedRun()); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for format, wants := range map[Format][]string{
		Text: {
			"  - Fleet/ranked: replicas 40 is 2\n", "failed: eu/main: wait for Fleet/ranked\ndiagnosis: ",
			"Failed: 2 of 3 steps; the fault is in the manifests\n",
		},
		GitHub: {
			"::error title=crash::eu/main: wait for Fleet/ranked: exited with 100%25%0Acertainty%0Afix: read its logs\n",
		},
	} {
		for _, want := range wants {
			if got := printed(format); !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
	}
	var decoded struct {
		Passed bool
		Fault  verify.Fault
		verify.Report
	}
	if err := json.Unmarshal([]byte(printed(JSON)), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded.Passed || decoded.Fault != verify.Manifests || decoded.Findings == nil ||
		len(decoded.Steps[1].Failure.Dump) != 1 {
		t.Errorf("JSON is %+v", decoded)
	}
}

func TestJUnitTellsFailuresFromErrors(t *testing.T) {
	data, err := JUnit(crashedRun())
	if err != nil {
		t.Fatal(err)
	}
	var parsed junitSuites
	if err := xml.Unmarshal(data, &parsed); err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	suite := parsed.Suite
	if suite.Tests != 3 || suite.Failures != 1 || suite.Errors != 1 || suite.Time != "180.250" ||
		suite.Cases[0].Failure != nil || !strings.Contains(suite.Cases[1].Failure.Text, "a    <b>") ||
		suite.Cases[2].Error.Type != "teardown" {
		t.Errorf("got\n%s", data)
	}
}
