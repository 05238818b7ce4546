package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/model"
)

// complete offers the names that pick finds in the project.
func (a *app) complete(pick func(*model.Region) []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var names []string
		if p, err := a.open(); err == nil {
			if m, _, _ := p.Load(); m != nil {
				for _, region := range m.Regions {
					names = append(names, pick(region)...)
				}
			}
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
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

func regionNames(r *model.Region) []string { return []string{r.Name} }

func clusterNames(r *model.Region) []string {
	var names []string
	for _, c := range r.Clusters {
		names = append(names, c.Name)
	}
	return names
}

func fleetNames(r *model.Region) []string {
	var names []string
	for _, c := range r.Clusters {
		for _, f := range c.Fleets {
			names = append(names, f.Key)
		}
	}
	return names
}

func workloadNames(r *model.Region) []string {
	names := fleetNames(r)
	for _, c := range r.Clusters {
		for _, s := range c.Services {
			names = append(names, s.Key)
		}
	}
	return names
}

// completeFlags makes every --region, --cluster and --fleet at or below cmd offer the project's names.
func (a *app) completeFlags(cmd *cobra.Command) {
	for flag, pick := range map[string]func(*model.Region) []string{"region": regionNames, "cluster": clusterNames, "fleet": fleetNames} {
		_ = cmd.RegisterFlagCompletionFunc(flag, a.complete(pick)) // fails where the command has no such flag
	}
	for _, sub := range cmd.Commands() {
		a.completeFlags(sub)
	}
}
