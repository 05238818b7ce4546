package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/rollback"
)

func newRollback(a *app) *cobra.Command {
	var o rollback.Options
	cmd := &cobra.Command{
		Use:   "rollback [WORKLOAD...]",
		Short: "Return regions to the revision that they ran before, and hold them",
		Long: `Each region goes back to the last revision in its record that is not withdrawn, and the revision that it
leaves is withdrawn. A fleet that the earlier revision lacks is drained. It needs no git history and no network.
Named workloads each go back by their own last change, and the rest stays. Commit and push the result.

With --all, only the regions on the newest revision go back. --wave and --all skip the regions that are held.
The regions are put on hold, so that "promote --wave" skips them until "promote --release".`,
		Example: `  fleetgen rollback --all
  fleetgen rollback --region eu-west ranked --hold "1.6.0 drops players"`,
		ValidArgsFunction: a.complete(workloadNames),
	}
	where := whereFlags(cmd)
	cmd.RunE = a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) (err error) {
		o.Workloads = args
		if o.Where, err = whereOf(where()); err != nil {
			return err
		}
		result, err := rollback.Run(cmd.Context(), p, o)
		if err != nil {
			return err
		}
		return verdict(result.Findings, a.printer().Promoted(result))
	})
	cmd.Flags().StringVar(&o.Reason, "hold", "", "add this `reason` to the hold")
	return cmd
}
