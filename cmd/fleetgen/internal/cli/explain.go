package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/explain"
)

func newExplain(a *app) *cobra.Command {
	var q explain.Question
	cmd := &cobra.Command{
		Use:   "explain REGION WORKLOAD [FIELD]",
		Short: "Show a workload's final values, and the line of each layer that set them",
		Long: `WORKLOAD is a fleet, a service, a secret or a config. FIELD is a dotted path as in the
input, or any part of one. Layers are listed from the shared definition to the pin, and the
last one decides. Clusters on which the answer differs are shown apart.`,
		Example: `  fleetgen explain eu-west ranked
  fleetgen explain eu-west ranked autoscaler.buffer.maxReplicas
  fleetgen explain staging ranked image --format json`,
		Args:              cobra.RangeArgs(2, 3),
		ValidArgsFunction: byPosition(a.complete(regionNames), a.complete(workloadNames)),
		RunE: a.inProject(func(_ *cobra.Command, p *gen.Project, args []string) error {
			q.Region, q.Workload, q.Field = args[0], args[1], argument(args, 2)
			explanations, findings, err := explain.Run(p, q)
			if err != nil || explanations == nil {
				return a.refused(findings, err)
			}
			return a.printer().Explained(explanations)
		}),
	}
	cmd.Flags().StringVar(&q.Cluster, "cluster", "", "only this cluster")
	return cmd
}
