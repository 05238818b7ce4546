package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/verify"
)

// VerifyProgress prints steps as they happen, and the diagnostics of one that
// fails. That puts them in the log before a teardown that might hang or be killed.
type VerifyProgress struct{ Printer }

// Started names the step before it runs, so that a hang can be placed.
func (p VerifyProgress) Started(step verify.Step) { _ = p.write(oneLine(stepName(step)) + " ... ") }

// Finished ends the step's line.
func (p VerifyProgress) Finished(step verify.Step) {
	if step.Failure == nil {
		_ = p.write(fmt.Sprintf("ok (%.1fs)\n", step.Seconds))
		return
	}
	text := fmt.Sprintf("FAILED (%.1fs)\n", step.Seconds)
	if len(step.Failure.Dump) > 0 { // else the result, which follows at once, says it all
		text += failureText(step.Failure)
	}
	_ = p.write(text)
}

func stepName(step verify.Step) string { return step.Scope + ": " + step.Name }

func diagnosisLine(f *verify.Failure) string {
	return fmt.Sprintf("diagnosis: %s [%s]. Fix: %s", oneLine(f.Summary), f.Cause, oneLine(f.Remedy))
}

// failureText is the diagnosis above the dump. The bar keeps a line of a pod's log from reading as a CI command.
func failureText(f *verify.Failure) string {
	var b strings.Builder
	if f.Error != f.Summary {
		b.WriteString("error: " + oneLine(f.Error) + "\n")
	}
	b.WriteString(diagnosisLine(f) + "\n")
	for _, section := range f.Dump {
		b.WriteString("--- " + oneLine(section.Title) + "\n")
		for line := range strings.Lines(section.Text) {
			b.WriteString("  | " + oneLine(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
		}
	}
	return b.String()
}

// Verify prints the result of a run.
func (p Printer) Verify(r verify.Report) error {
	if p.Format == JSON {
		r.Steps, r.Findings = orEmpty(r.Steps), orEmpty(r.Findings)
		r.Changes, r.NotProved = orEmpty(r.Changes), orEmpty(r.NotProved)
		return p.json(struct {
			Passed bool         `json:"passed"`
			Fault  verify.Fault `json:"fault,omitempty"`
			verify.Report
		}{r.Fault() == "", r.Fault(), r})
	}
	var b strings.Builder
	b.WriteString(bullets("Changed for the test:", r.Changes) + bullets("Not proved:", r.NotProved) +
		p.findingLines(r.Findings))
	failed := 0
	for _, step := range r.Steps {
		if step.Failure != nil {
			failed++
			b.WriteString(p.failedStep(step, len(r.Findings) > 0))
		}
	}
	if r.Kept != nil {
		fmt.Fprintf(&b, "The cluster is still running.\n  connect: %s\n  remove:  %s\n", r.Kept.Connect, r.Kept.Remove)
	}
	if failed == 0 {
		fmt.Fprintf(&b, "%s %s on the %s backend\n", p.paint("Passed:", color.FgGreen, color.Bold),
			plural(len(r.Steps), "step"), r.Backend)
	} else {
		fmt.Fprintf(&b, "%s %d of %s; the fault is in the %s\n", p.paint("Failed:", color.FgRed, color.Bold), failed,
			plural(len(r.Steps), "step"), r.Fault())
	}
	return p.write(b.String())
}

// failedStep says nothing of a fault of the manifests where findings have said it at its line.
func (p Printer) failedStep(step verify.Step, hasFindings bool) string {
	f := step.Failure
	switch {
	case hasFindings && f.Fault == verify.Manifests:
		return ""
	case p.Format == GitHub:
		return p.annotation(diag.Finding{
			Rule: f.Cause, Severity: diag.Error, Message: stepName(step) + ": " + f.Summary, Remedy: f.Remedy,
		})
	}
	return p.paint("failed:", color.FgRed, color.Bold) + " " + oneLine(stepName(step)) + "\n" + diagnosisLine(f) + "\n"
}

// bullets lists lines under a title. The dash keeps users' text from starting a line, where a CI runner could take
// it for a command.
func bullets(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(title + "\n")
	for _, line := range lines {
		b.WriteString("  - " + oneLine(line) + "\n")
	}
	return b.String()
}
