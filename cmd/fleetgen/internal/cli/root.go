// Package cli has one constructor for each command: flags, one call, print.
package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
)

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, format: report.Text, limits: gen.DefaultLimits()}
	root := newRoot(a)
	root.SetArgs(args)
	command, _, _ := root.Find(args) // Execute reports a wrong command line
	done := make(chan int, 1)
	go func() { done <- a.exitCode(root.ExecuteContext(ctx)) }()
	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	// verify and the hooks have things to clean up. The others may be deep in CUE or
	// waiting on stdin, which cannot be cancelled, and are safe to stop at any point.
	var giveUp <-chan time.Time
	if path := strings.Fields(command.CommandPath()); len(path) < 2 || path[1] != "verify" && path[1] != "hook" {
		giveUp = time.After(500 * time.Millisecond)
	}
	select {
	case code := <-done:
		return code
	case <-giveUp:
		return a.exitCode(errors.New("interrupted"))
	}
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "fleetgen",
		Short: "Generate Agones fleets and their Argo CD objects for many regions from CUE",
		Long: `fleetgen checks the regions, fleets and services that regions/ describes in CUE,
and writes Kustomize overlays, AppProjects and an ApplicationSet to out/.

Exit codes: 0 fine, 1 errors found, 2 wrong usage or a failure of I/O or a tool,
3 a difference (out/ has drifted, or a cluster is not as git says).`,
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
	flags.Int64Var(&a.limits.MemoryMiB, "max-memory", a.limits.MemoryMiB,
		"give up on CUE that needs more than this many MiB")
	addGroup(root, "Set up", newInit(a), newImport(a), newRegion(a))
	addGroup(root, "Change and review", newGenerate(a), newPlan(a), newCheck(a), newExplain(a))
	addGroup(root, "Release and operate", newShip(a), newPromote(a), newRollback(a), newHistory(a),
		newStatus(a), newScale(a), newCleanup(a))
	addGroup(root, "Size for a launch", newCapacity(a), newSimulate(a))
	addGroup(root, "Test manifests", newValidate(a), newVerify(a))
	root.AddCommand(newHook(a), newVersion(a))
	a.completeFlags(root)
	formats := cobra.FixedCompletions(report.Formats(), cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("format", formats))
	return root
}

// addGroup lists some commands under one heading of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}
