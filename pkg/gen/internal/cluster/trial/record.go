package trial

import (
	"encoding/json"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
)

// mostPassed is how many templates a record remembers.
const mostPassed = 50

// Record is what a cluster remembers of one fleet's trials. The hook keeps it in the trial's ConfigMap.
type Record struct {
	// Passed has the digests of the templates that passed a trial or served players, the newest last.
	Passed []string `json:"passed,omitempty"`
	// Failure is set if the last trial failed.
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is the verdict on a template that failed.
type Failure struct {
	Template string `json:"template"`
	// Settings are those of the trial. With other settings, the template may pass.
	Settings string `json:"settings"`
	// Repeats counts the later attempts of a sync that were given this verdict.
	Repeats int `json:"repeats"`
	Verdict
}

// ReadRecord reads the record in a ConfigMap's data. A record that is missing or damaged is empty, which costs a trial.
func ReadRecord(data map[string]string) (r Record) {
	if json.Unmarshal([]byte(data[manifest.TrialRecordKey]), &r) != nil {
		return Record{}
	}
	return r
}

// Pass adds a template to Passed.
func (r *Record) Pass(digest string) {
	r.Passed = append(slices.DeleteFunc(r.Passed, func(other string) bool { return other == digest }), digest)
	r.Passed = r.Passed[max(len(r.Passed)-mostPassed, 0):]
}
