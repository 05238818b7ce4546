package verify

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/verify/internal/diagnose"
	"fleetgen/pkg/gen/verify/internal/downscale"
)

// Backend is the kind of disposable cluster.
type Backend string

// Kind runs Agones and the game. APIServer only stores objects.
const (
	Kind      Backend = "kind"
	APIServer Backend = "apiserver"
)

// These types are defined where failures are diagnosed, and where objects are scaled to a test cluster.
type (
	// Fault says who must act on a failure.
	Fault = diagnose.Fault
	// Diagnosis is the likeliest cause of a failure, and what to do about it.
	Diagnosis = diagnose.Diagnosis
	// Section is one part of the diagnostics.
	Section = diagnose.Section
	// Overrides are the user's changes for a test on kind.
	Overrides = downscale.Overrides
)

// A fault of the Manifests makes the command exit 1, and one of the Environment exit 2.
const (
	Manifests   = diagnose.Manifests
	Environment = diagnose.Environment
)

// Report is the result of one run.
type Report struct {
	Backend Backend `json:"backend"`
	Steps   []Step  `json:"steps"`
	// Findings are the fields that the cluster refused.
	Findings diag.Findings `json:"findings"`
	// Changes say how the objects under test differed from those in out/.
	Changes []string `json:"changes"`
	// NotProved lists what a pass does not show.
	NotProved []string `json:"notProved"`
	// Kept is set when a cluster was left running.
	Kept *Kept `json:"kept,omitempty"`
}

// Step is one thing that was done or waited for.
type Step struct {
	// Scope is "region/cluster", a folder, or the backend.
	Scope   string  `json:"scope"`
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	// Failure is nil when the step passed.
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is why a step failed.
type Failure struct {
	// Error is the immediate error, such as a wait that ran out.
	Error string `json:"error"`
	Diagnosis
	Dump []Section `json:"dump,omitempty"`
}

// Kept holds the shell commands for a cluster that was left running.
type Kept struct {
	Kubeconfig string `json:"kubeconfig"`
	Connect    string `json:"connect"`
	Remove     string `json:"remove"`
}

// Fault returns "" for a pass. A fault of the manifests stands whatever else went wrong.
func (r Report) Fault() Fault {
	for _, fault := range []Fault{Manifests, Environment} {
		if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Failure != nil && s.Failure.Fault == fault }) {
			return fault
		}
	}
	return ""
}

// Observer is told of each step as it happens. A failed step is Finished before anything is torn down.
type Observer interface {
	Started(Step)
	Finished(Step)
}
