package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/history"
)

func newHistory(a *app) *cobra.Command {
	var region string
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List the revisions: what each changed, and which regions ran it",
		Long: `Lists the revisions that the regions' records name, the newest first. Inside git, it also says when each
was committed, and by whom. With --region it lists what that region ran, the last first.`,
		Example: `  fleetgen history
  fleetgen history --region eu-west`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if err := refuseEmpty(cmd, "region"); err != nil {
				return err
			}
			revisions, findings, err := history.Run(cmd.Context(), p, region)
			if revisions == nil {
				return a.refused(findings, err)
			}
			return a.printer().History(revisions)
		}),
	}
	cmd.Flags().StringVar(&region, "region", "", "list only what this region ran")
	return cmd
}
