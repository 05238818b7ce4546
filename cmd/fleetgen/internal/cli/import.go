package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/importer"
)

func newImport(a *app) *cobra.Command {
	var options importer.Options
	var gates, ranges []string
	cmd := &cobra.Command{
		Use:   "import PATH... --region NAME --server URL",
		Short: "Adopt one region's existing manifests, without replacing a server",
		Long: `Writes CUE that generates the same Fleets, autoscalers, services and other objects.
A PATH is a YAML or JSON file, a folder, a kustomization, a Helm chart, or - for standard input.
A chart needs helm. It gets the values of its Application, if a PATH holds that, and then those of the flags.

The first region becomes the shared definitions, in a new project if there is none.
Each later one adds only its differences. Before anything is written, the result is
generated in memory and compared with the source. No file of yours is overwritten,
and no Secret's values are copied. Run "fleetgen generate" afterwards.`,
		Example: `  fleetgen import deploy/overlays/eu-west --region eu-west --server https://eu-west.k8s.example.com
  fleetgen import charts/game apps/us-east.yaml --region us-east --server https://us-east.k8s.example.com
  fleetgen import charts/game -f sa.yaml --release game --namespace games --region sa --server https://sa.example.com
  kubectl -n games get fleets,fleetautoscalers,deployments,services,hpa -o yaml |
    fleetgen -C games import - --region ap-south --server https://ap-south.k8s.example.com`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			options.Dir, options.Paths, options.Stdin, options.Limits = a.dir, paths, a.stdin, a.limits
			if options.Platform.FeatureGates, err = parseGates(gates); err != nil {
				return err
			}
			if options.Platform.PortRanges, err = parsePortRanges(ranges); err != nil {
				return err
			}
			a.gitPath = gen.GitPath(a.dir)
			result, err := importer.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			return verdict(result.Findings, a.printer().Imported(result))
		},
	}
	flags, cluster := cmd.Flags(), &options.Platform
	flags.StringVar(&options.Region, "region", "", "the `name` of the region to add")
	flags.StringVar(&options.Server, "server", "", "the `URL` of the cluster's API server, as Argo CD knows it")
	flags.StringVar(&options.Namespace, "namespace", "",
		"where the manifests run; required if they name no `namespace`, or several")
	flags.StringVar(&options.Helm.Release, "release", "", "the `name` of a chart's release")
	flags.StringArrayVarP(&options.Helm.Values, "values", "f", nil, "a `file` of values for a chart; may be repeated")
	flags.StringArrayVar(&options.Helm.Set, "set", nil, "one of a chart's values, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&options.Cluster, "cluster", "main", "the cluster's `name` within the region")
	flags.StringVar(&options.Name, "name", "", "a new project's `name` (default: the folder's)")
	flags.StringVar(&options.GitURL, "git-url", "",
		"the `URL` where Argo CD reads a new project (default: the remote origin)")
	flags.StringVar(&cluster.Versions.Agones, "agones-version", "",
		"the cluster's Agones `version` (default: the project's)")
	flags.StringVar(&cluster.Versions.Kubernetes, "kubernetes-version", "",
		"the cluster's Kubernetes `version` (default: the project's)")
	flags.StringVar(&cluster.CloudProduct, "cloud-product", "",
		"generic or gke-autopilot, if the cluster's `product` is not the project's")
	flags.StringSliceVar(&gates, "feature-gates", nil,
		"Agones `gates` that the cluster has changed, as PlayerTracking=true")
	flags.StringSliceVar(&ranges, "port-ranges", nil, "the cluster's host port `ranges`, as voice=9000-9100")
	cobra.CheckErr(cmd.MarkFlagRequired("region"))
	cobra.CheckErr(cmd.MarkFlagRequired("server"))
	return cmd
}
