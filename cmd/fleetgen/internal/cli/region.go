package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/onboard"
)

func newRegion(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "region",
		Short: "Add, list, drain, resume and remove regions",
		Example: `  fleetgen region add ap-south --server https://ap-south.k8s.example.com
  fleetgen region list`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRegionAdd(a), newRegionList(a), newRegionDrain(a), newRegionResume(a), newRegionRemove(a))
	return cmd
}

func newRegionAdd(a *app) *cobra.Command {
	var region onboard.NewRegion
	var wave int
	cmd := &cobra.Command{
		Use:   "add NAME --server URL",
		Short: "Write regions/NAME.cue and list what the region still needs",
		Example: `  fleetgen region add ap-south --server https://ap-south.k8s.example.com \
    --time-zone Asia/Kolkata --operators arena-ap-oncall`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
			region.Name = args[0]
			if cmd.Flags().Changed("wave") {
				region.Wave = &wave
			}
			return a.started(onboard.AddRegion(cmd.Context(), p, region))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&region.Server, "server", "", "the cluster's API server, as Argo CD knows it")
	flags.StringVar(&region.Cluster, "cluster", "main", "the cluster's name")
	flags.StringVar(&region.Environment, "environment", "", "the environment whose overrides apply")
	flags.IntVar(&wave, "wave", 0, "the region's place in a release (default: the last wave)")
	flags.StringVar(&region.TimeZone, "time-zone", "", "the IANA zone of its schedules and sync windows")
	flags.StringArrayVar(&region.Operators, "operators", nil, "an OIDC group that may sync it; repeat for more")
	cobra.CheckErr(cmd.MarkFlagRequired("server"))
	return cmd
}

func newRegionList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Print the regions and their clusters",
		Example: "  fleetgen region list\n  fleetgen region list --format json",
		Args:    cobra.NoArgs,
		RunE: a.inProject(func(_ *cobra.Command, p *gen.Project, _ []string) error {
			clusters, findings, err := onboard.List(p)
			if err != nil || findings.HasErrors() {
				return a.refused(findings, err)
			}
			return a.printer().Regions(clusters)
		}),
	}
}
