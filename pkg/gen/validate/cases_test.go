package validate

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/diag"
)

// casesRecorded is a time at which the cases' schedules had the verdicts that were recorded.
func casesRecorded() time.Time { return time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC) }

func validateFile(t *testing.T, path string) diag.Findings {
	t.Helper()
	result, err := Run(Options{Paths: []string{path}, Now: casesRecorded()})
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// readVerdicts returns the rows of a table, less its heading.
func readVerdicts(t *testing.T, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(data)))
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%s has %d rows: %v", path, len(rows), err)
	}
	return rows[1:]
}

func TestValidateGivesTheRecordedVerdicts(t *testing.T) {
	for table, cases := range map[string]string{"admission": "admission/cases", "incidents": "incidents"} {
		for _, row := range readVerdicts(t, filepath.Join("../../../testdata", table, "expected.tsv")) {
			name, want, field := row[0], row[1], row[2]
			t.Run(name, func(t *testing.T) {
				findings := validateFile(t, filepath.Join("../../../testdata", cases, name+".yaml"))
				if want != "finding" && findings.HasErrors() != (want == "error") {
					t.Errorf("want %s (%s), got %v", want, row[3], findings)
				}
				atField := func(f diag.Finding) bool { return strings.Contains(f.Path, field) }
				if field != "-" && !slices.ContainsFunc(findings, atField) {
					t.Errorf("want a finding at %s (%s), got %v", field, row[3], findings)
				}
				if findings.Count(diag.Error) > 1 {
					t.Errorf("one mistake gave several errors: %v", findings)
				}
				for _, f := range findings {
					if f.Line == 0 || f.Path == "" || f.Remedy == "" {
						t.Errorf("a finding lacks its line, path or remedy: %+v", f)
					}
				}
			})
		}
	}
}
