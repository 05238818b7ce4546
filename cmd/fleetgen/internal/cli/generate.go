package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
)

func newGenerate(a *app) *cobra.Command {
	var options gen.GenerateOptions
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Check regions/ and bring out/ up to date",
		Long: `Evaluates regions/, validates what it renders, and then writes only the files of
out/ that changed. With any error, nothing is written.

It refuses edits that would disrupt what out/ or the last commit deploys: dropping
a Fleet that is not draining, dropping replicas or adding it beside an autoscaler,
and removing a secret, ConfigMap or account that a Fleet uses.`,
		Example: `  fleetgen generate
  fleetgen -C deploy/games generate --format json`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			return a.generated(p.Generate(cmd.Context(), options))
		}),
	}
	cmd.Flags().BoolVar(&options.AllowDisruption, "allow-disruption", false,
		"only warn of the refused edits; check --against still needs a waiver for them")
	return cmd
}

// generated prints the result of any command that ends by generating.
func (a *app) generated(result *gen.Result, err error) error {
	if err != nil {
		return err
	}
	return verdict(result.Findings, a.printer().Generated(result))
}
