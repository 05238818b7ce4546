package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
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
	limits         gen.Limits
	// gitPath is the open project's folder, from the git root.
	gitPath string
}

// open finds the project that -C names.
func (a *app) open() (*gen.Project, error) {
	p, err := gen.Open(a.dir)
	if err == nil {
		p.Limits = a.limits
		a.gitPath = gen.GitPath(p.Root)
	}
	return p, err
}

// inProject makes a command's RunE of a function that needs the project.
func (a *app) inProject(run func(*cobra.Command, *gen.Project, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := a.open()
		if err != nil {
			return err
		}
		return run(cmd, p, args)
	}
}

// printer writes results to stdout in the chosen format.
func (a *app) printer() report.Printer {
	file, ok := a.stdout.(*os.File)
	colour := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == ""
	return report.Printer{Out: a.stdout, Format: a.format, Colour: colour, Root: a.gitPath}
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

// argument returns an optional argument, or "".
func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

// refused ends a command that has no result: with its failure, or with the findings that stopped it.
func (a *app) refused(findings diag.Findings, err error) error {
	if err != nil {
		return err
	}
	return verdict(findings, a.printer().Findings(findings))
}
