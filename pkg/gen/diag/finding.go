// Package diag holds the one finding type that every stage reports with.
package diag

import (
	"fmt"
	"slices"
)

// Severity says whether a finding stops a command.
type Severity string

// An Error makes a command exit 1. A Warning does not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Pos is a place in a file. Line and Column count from 1; zero means unknown.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Finding is one thing wrong, where it is, and what to do about it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Pos
	Path string `json:"path"`
	// Message leaves out the region and the object's own name, so that one
	// mistake reads the same wherever it lands.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Object is "Kind/name", where the finding is about one object.
	Object string `json:"object,omitempty"`
	// Regions lists the regions that the finding reaches.
	Regions []string `json:"regions,omitempty"`
	// Cause is set where one thing, such as a missing object, shows in many places. Fold reports it once.
	Cause string `json:"-"`
}

// String is needed because the embedded Pos has one, which would print the position alone.
func (f Finding) String() string {
	return fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Severity, f.Message, f.Rule)
}

// Findings is a list of findings in no particular order until it is folded.
type Findings []Finding

// HasErrors reports whether any finding is an error.
func (fs Findings) HasErrors() bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == Error })
}

// Count returns how many findings have the given severity.
func (fs Findings) Count(s Severity) int {
	n := 0
	for _, f := range fs {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// InRegion marks every finding as reaching the region, and returns fs.
func (fs Findings) InRegion(region string) Findings {
	for i := range fs {
		fs[i].Regions = []string{region}
	}
	return fs
}

// Rule describes a kind of finding for the rule reference and for waivers.
type Rule struct {
	ID       string
	Severity Severity
	// Policy marks an error that a cluster would tolerate, so a project may waive it.
	Policy  bool
	Purpose string
	Remedy  string
}

// At makes a finding of the rule with its standard remedy.
func (r Rule) At(pos Pos, path, message string) Finding {
	return Finding{Rule: r.ID, Severity: r.Severity, Pos: pos, Path: path, Message: message, Remedy: r.Remedy}
}

// WithRemedy replaces the standard remedy, unless remedy is empty.
func (f Finding) WithRemedy(remedy string) Finding {
	if remedy != "" {
		f.Remedy = remedy
	}
	return f
}
