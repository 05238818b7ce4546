// Package cli has one constructor for each command: flags, one call, print.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/report"
)

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, format: report.Text}
	root := newRoot(a)
	root.SetArgs(args)
	return a.exitCode(root.ExecuteContext(ctx))
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "fleetgen",
		Short:         "Generate Agones fleets and their Argo CD objects for many regions from CUE",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVarP(&a.dir, "dir", "C", ".", "the project, or any folder inside it")
	root.PersistentFlags().Var(&a.format, "format", "how to print: text, json or github")
	root.AddCommand(newValidate(a), newHook(a), newVerify(a))
	return root
}
