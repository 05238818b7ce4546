// Package gate holds what a run of `fleetgen verify` is asked to change, and what it finds.
package gate

import (
	"slices"

	"fleetgen/pkg/gen/diag"
)

// Backend is the kind of disposable cluster.
type Backend string

// Kind runs Agones and the game. APIServer only stores objects.
const (
	Kind      Backend = "kind"
	APIServer Backend = "apiserver"
)

// Fault says who must act on a failure.
type Fault string

// A fault of the Manifests makes the command exit 1, and one of the Environment exit 2.
const (
	Manifests   Fault = "manifests"
	Environment Fault = "environment"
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
	// Scope is "region/cluster", a region for its overlay, a folder, or the backend.
	Scope   string  `json:"scope"`
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	// Failure is nil when the step passed.
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is why a step failed.
type Failure struct {
	// Error is what went wrong on the face of it, such as a wait that ran out.
	Error string `json:"error"`
	Diagnosis
	Dump []Section `json:"dump,omitempty"`
}

// Diagnosis is the likeliest cause of a failure, and what to do about it.
type Diagnosis struct {
	// Cause is a stable name, such as "image-pull".
	Cause   string `json:"cause"`
	Fault   Fault  `json:"fault"`
	Summary string `json:"summary"`
	Remedy  string `json:"remedy"`
}

// Section is one part of the diagnostics. A part that could not be collected says why in Text.
type Section struct {
	Title string `json:"title"`
	Text  string `json:"text"`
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

// Observer hears of each step as it happens. A failed step is Finished before anything is torn down.
type Observer interface {
	Started(Step)
	Finished(Step)
}
