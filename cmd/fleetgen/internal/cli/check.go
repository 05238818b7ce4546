package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
)

func newCheck(a *app) *cobra.Command {
	var against string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Fail if out/ is not what regions/ generates",
		Long: `Does all that generate does, but writes nothing. It lists the files of out/ that
are changed, missing, stale (no longer generated) or stray (never generated).

With --against, it also applies generate's refusals to the change since a commit.
That catches a revert or a merge, which never ran generate.

Exits 3 on drift, and 1 if the input has errors or the change is refused.`,
		Example: `  fleetgen check
  fleetgen check --against origin/main --format github`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if err := refuseEmpty(cmd, "against"); err != nil {
				return err
			}
			result, err := p.Check(cmd.Context(), against)
			if err != nil {
				return err
			}
			if err := verdict(result.Findings, a.printer().Checked(result)); err != nil || len(result.Drift) == 0 {
				return err
			}
			return exitDrift
		}),
	}
	cmd.Flags().StringVar(&against, "against", "", "refuse what would disrupt the out/ of this git `ref`")
	return cmd
}
