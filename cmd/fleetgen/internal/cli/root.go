// Package cli has one constructor for each command: flags, one call, print.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/report"
)

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, format: report.Text, limits: gen.DefaultLimits()}
	root := newRoot(a)
	root.SetArgs(args)
	return a.exitCode(root.ExecuteContext(ctx))
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "fleetgen",
		Short: "Generate Agones fleets and their Argo CD objects for many regions from CUE",
		Long: `fleetgen checks the regions, fleets and services that regions/ describes in CUE,
and writes Kustomize overlays, AppProjects and an ApplicationSet to out/.

Exit codes: 0 fine, 1 errors found, 2 wrong usage or a failure of I/O or a tool, 3 drift.`,
		Example: `  fleetgen init games && cd games
  fleetgen generate
  fleetgen check`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "dir", "C", ".", "the project, or any folder inside it")
	flags.Var(&a.format, "format", "how to print: text, json, github, or markdown for plan")
	flags.Int64Var(&a.limits.InputMiB, "max-input", a.limits.InputMiB, "refuse input larger than this many MiB")
	flags.IntVar(&a.limits.Depth, "max-depth", a.limits.Depth, "refuse input that nests deeper")
	flags.DurationVar(&a.limits.Time, "max-time", a.limits.Time, "give up on CUE that takes longer to evaluate")
	flags.Int64Var(&a.limits.MemoryMiB, "max-memory", a.limits.MemoryMiB, "give up on CUE that needs more than this many MiB")
	root.AddCommand(newInit(a), newGenerate(a), newCheck(a), newValidate(a), newRegion(a), newImport(a), newVerify(a), newHook(a), newVersion(a))
	root.AddCommand(newDayTwo(a)...)
	a.completeFlags(root)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.Formats(), cobra.ShellCompDirectiveNoFileComp)))
	return root
}
