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

It refuses two edits: dropping a Fleet that is not draining, which a rename or a
removed cluster also does, and dropping replicas from a workload that has servers.`,
		Example: `  fleetgen generate
  fleetgen -C deploy/games generate --format json`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			return a.generated(p.Generate(cmd.Context(), options))
		}),
	}
	cmd.Flags().BoolVar(&options.AllowDisruption, "allow-disruption", false, "write edits that empty a workload or drop a Fleet that is not draining")
	return cmd
}

// generated prints the result of any command that ends by generating.
func (a *app) generated(result *gen.Result, err error) error {
	if err != nil {
		return err
	}
	return verdict(result.Findings, a.printer().Generated(result))
}
