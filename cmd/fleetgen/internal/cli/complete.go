package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
)

// complete offers the names that pick chooses from the project's.
func (a *app) complete(pick func(gen.Names) []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p, err := a.open()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return pick(p.Names()), cobra.ShellCompDirectiveNoFileComp
	}
}

// byPosition completes each argument with its own function.
func byPosition(functions ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(functions) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return functions[len(args)](cmd, args, typed)
	}
}

func regionNames(names gen.Names) []string   { return names.Regions }
func clusterNames(names gen.Names) []string  { return names.Clusters }
func fleetNames(names gen.Names) []string    { return names.Fleets }
func workloadNames(names gen.Names) []string { return names.Workloads }

// completeFlags makes every --region, --cluster and --fleet at or below cmd offer the project's names.
func (a *app) completeFlags(cmd *cobra.Command) {
	flags := map[string]func(gen.Names) []string{"region": regionNames, "cluster": clusterNames, "fleet": fleetNames}
	for flag, pick := range flags {
		_ = cmd.RegisterFlagCompletionFunc(flag, a.complete(pick)) // This fails where the command has no such flag.
	}
	for _, sub := range cmd.Commands() {
		a.completeFlags(sub)
	}
}
