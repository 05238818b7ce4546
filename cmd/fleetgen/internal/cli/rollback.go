package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/rollback"
)

func newRollback(a *app) *cobra.Command {
	var o rollback.Options
	var regions []string
	cmd := &cobra.Command{
		Use:   "rollback --region NAME [WORKLOAD...]",
		Short: "Go back to the builds before the last committed change, and hold the region",
		Long: `Finds the last commit that changed the region's builds, pins the builds from before it, and regenerates.
Named workloads each go back by their own last change. Commit and push the result.

The region is put on hold, so that "promote --wave" skips it until "promote --release".`,
		Example: `  fleetgen rollback --region eu-west
  fleetgen rollback --region eu-west ranked --hold "1.6.0 drops players"`,
		ValidArgsFunction: a.complete(workloadNames),
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
			o.Workloads = args
			if len(regions) > 1 {
				return errors.New("roll back one region at a time")
			}
			o.Region = argument(regions, 0)
			result, err := rollback.Run(cmd.Context(), p, o)
			if err != nil {
				return err
			}
			return verdict(result.Findings, a.printer().Promoted(result))
		}),
	}
	cmd.Flags().StringSliceVar(&regions, "region", nil, "the region to roll back")
	cmd.Flags().StringVar(&o.Reason, "hold", "", "add this `reason` to the hold")
	cobra.CheckErr(cmd.MarkFlagRequired("region"))
	return cmd
}
