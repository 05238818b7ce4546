package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/report"
)

// exit is an error whose cause has been printed, and which only carries the exit code.
type exit int

const (
	exitFindings exit = 1
	exitFailure  exit = 2
	exitDrift    exit = 3
)

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// app is what every command shares: the streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dir            string
	format         report.Format
}

// printer writes results to stdout in the chosen format.
func (a *app) printer() report.Printer {
	file, ok := a.stdout.(*os.File)
	colour := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == ""
	return report.Printer{Out: a.stdout, Format: a.format, Colour: colour}
}

// progress writes one line to stderr.
func (a *app) progress(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
}

// verdict turns a failure to print, or errors among findings, into the command's error.
func verdict(findings diag.Findings, printErr error) error {
	if printErr == nil && findings.HasErrors() {
		return exitFindings
	}
	return printErr
}

func (a *app) exitCode(err error) int {
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	a.progress("fleetgen: %v", err)
	return int(exitFailure)
}
