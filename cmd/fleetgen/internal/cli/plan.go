package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/plan"
)

func newPlan(a *app) *cobra.Command {
	var against string
	var failOn diff.Impact
	var all bool
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what the input would change, and what players would notice",
		Long: `Compares regions/ with out/, object by object, and writes nothing. Each change has an impact:

  none              no game server is touched
  capacity          there will be more or fewer servers
  replaces-servers  idle servers are replaced in steps, and matches finish
  empties-pool      no server is Ready for a time, and matches finish
  ends-matches      a Fleet is dropped without draining, or a drain is forced

Once you have generated, out/ has nothing left to show: compare with a commit.`,
		Example: `  fleetgen plan
  fleetgen plan --against origin/main --format markdown
  fleetgen plan --against origin/main --fail-on ends-matches`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if err := refuseEmpty(cmd, "against"); err != nil {
				return err
			}
			result, err := plan.Run(cmd.Context(), p, against)
			if err != nil {
				return err
			}
			err = verdict(result.Findings, a.printer().Plan(*result, all))
			if err == nil && failOn != "" && result.Reaches(failOn) {
				a.progress("fleetgen: the plan reaches %s, and --fail-on is %s", result.Changes[0].Impact, failOn)
				return exitFindings
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&against, "against", "", "compare with out/ as it is at this git ref")
	cmd.Flags().Var(&failOn, "fail-on", "exit 1 if any change has this impact or a worse one")
	cmd.Flags().BoolVar(&all, "all", false, "show long lists in full")
	var impacts []string
	for _, impact := range diff.Impacts() {
		impacts = append(impacts, string(impact))
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("fail-on",
		cobra.FixedCompletions(impacts, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}
