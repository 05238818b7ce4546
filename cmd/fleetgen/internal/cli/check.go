package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
)

func newCheck(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Fail if out/ is not what regions/ generates",
		Long: `Does all that generate does, but writes nothing. It lists the files of out/ that
are changed, missing, stale (no longer generated) or stray (never generated).

Exits 3 on drift, and 1 if the input has errors.`,
		Example: `  fleetgen check
  fleetgen check --format github`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			result, err := p.Check(cmd.Context())
			if err != nil {
				return err
			}
			if err := verdict(result.Findings, a.printer().Checked(result)); err != nil || len(result.Drift) == 0 {
				return err
			}
			return exitDrift
		}),
	}
}
