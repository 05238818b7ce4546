package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/promote"
)

func newPromote(a *app) *cobra.Command {
	var o promote.Options
	var wave int
	cmd := &cobra.Command{
		Use:   "promote [WORKLOAD [IMAGE]]",
		Short: "Move image pins and regenerate, or show which build each region should run",
		Long: `Pins a fleet or a service to an image in regions/images.yaml, and regenerates.
If that fails, nothing changes. With no flags it prints which build each region should run.

A wave passes by the regions that are held, so that a rollback stays put.
Without a workload, --hold and --release change only the hold.`,
		Example: `  fleetgen promote
  fleetgen promote ranked registry.example.com/arena/server:1.6.0 --wave 0
  fleetgen promote ranked --from staging --wave 1
  fleetgen promote ranked registry.example.com/arena/server:1.4.0 --region eu-west --hold "1.6.0 drops players"
  fleetgen promote --region eu-west --release`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 && len(o.Regions) > 0 { // as in --region eu-west us-east
				o.Regions = append(o.Regions, args[2:]...)
				return nil
			}
			return cobra.MaximumNArgs(2)(cmd, args)
		},
		ValidArgsFunction: byPosition(a.complete(workloadNames)),
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
			o.Workload, o.Image = argument(args, 0), argument(args, 1)
			if cmd.Flags().Changed("wave") {
				o.Wave = &wave
			}
			aimed, holding := o.Wave != nil || len(o.Regions) > 0, cmd.Flags().Changed("hold")
			switch sourced := o.Image != "" || o.From != ""; {
			case len(args) < 2 && !aimed && !sourced && !holding && !o.Release:
				return a.builds(p, o.Workload)
			case !aimed:
				return errors.New("say where: --region NAME or --wave N")
			case o.Image != "" && o.From != "":
				return errors.New("give an image or --from, not both")
			case holding && strings.TrimSpace(o.Hold) == "":
				return errors.New("--hold takes the reason, for whoever reads it next")
			case sourced != (o.Workload != ""), !sourced && !holding && !o.Release:
				return errors.New("say what: WORKLOAD IMAGE, or WORKLOAD --from REGION")
			}
			promoted, err := promote.Run(cmd.Context(), p, o)
			if err != nil {
				return err
			}
			return verdict(promoted.Findings, a.printer().Promoted(promoted))
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Regions, "region", nil, "a region to promote, even if it is held; repeat or use commas for more")
	flags.IntVar(&wave, "wave", 0, "promote the regions of this wave that are not held")
	flags.StringVar(&o.From, "from", "", "take the build that this region runs")
	flags.StringVar(&o.Hold, "hold", "", "hold the regions, for this `reason`")
	flags.BoolVar(&o.Release, "release", false, "lift the regions' holds")
	cmd.MarkFlagsMutuallyExclusive("region", "wave")
	cmd.MarkFlagsMutuallyExclusive("hold", "release")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("from", a.complete(regionNames)))
	return cmd
}

func (a *app) builds(p *gen.Project, workload string) error {
	builds, findings, err := promote.List(p, workload)
	if err != nil || findings.HasErrors() {
		return a.refused(findings, err)
	}
	return a.printer().Builds(builds)
}
