package diag

// LimitRule is the rule for input past one of the limits.
var LimitRule = Rule{
	ID: "limit", Severity: Error,
	Purpose: "Input stays within the limits on size, evaluation time and memory.",
	Remedy:  "look for a runaway loop or a file that does not belong, or raise the limit",
}

// LimitError is input past a limit. It is the input's fault, so it is reported as a finding.
type LimitError struct{ File, What, Flag string }

func (e *LimitError) Error() string { return e.File + ": " + e.What }

// Finding returns the refusal as a finding.
func (e *LimitError) Finding() Finding {
	finding := LimitRule.At(Pos{File: e.File}, "", e.What)
	if e.Flag != "" {
		finding.Remedy += " with " + e.Flag
	}
	return finding
}
