package diagnose

// Fault says who must act on a failure.
type Fault string

// A fault of the Manifests makes the command exit 1, and one of the Environment exit 2.
const (
	Manifests   Fault = "manifests"
	Environment Fault = "environment"
)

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
