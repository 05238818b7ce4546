package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/validate"
)

func newValidate(a *app) *cobra.Command {
	var options validate.Options
	var gates, ranges []string
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check manifests and kustomizations as a cluster would, offline",
		Long: `Check manifests as the API server, Agones and Argo CD would, with no cluster and no network.

A PATH is a YAML or JSON file, a folder, a kustomization, a Helm chart (which needs helm), or - for standard input.
In a folder, Applications and ApplicationSets are followed to their paths in the same repository.
Without a PATH, the kustomizations in the project's out/ are checked, each against its own cluster.`,
		Example: `  fleetgen validate
  fleetgen validate fleet.yaml autoscaler.yaml
  fleetgen validate . --skip-unknown --exclude examples
  fleetgen validate deploy/ --crds crds/ --skip ServiceMonitor
  helm template game ./chart | fleetgen validate - --agones-version 1.55 --feature-gates PlayerTracking=true`,
		RunE: func(_ *cobra.Command, paths []string) (err error) {
			options.Dir, options.Paths, options.Stdin, options.Limits = a.dir, paths, a.stdin, a.limits
			if options.Platform.FeatureGates, err = parseGates(gates); err != nil {
				return err
			}
			if options.Platform.PortRanges, err = parsePortRanges(ranges); err != nil {
				return err
			}
			// Findings name files from the project's root, or as the paths do.
			a.gitPath = gen.GitPath(a.dir)
			if len(paths) == 0 {
				if _, err := a.open(); err != nil {
					return fmt.Errorf("name the manifests to validate, or run this in a project: %w", err)
				}
			}
			result, err := validate.Run(options)
			if err != nil {
				return err
			}
			return verdict(result.Findings, a.printer().Validation(result))
		},
	}
	flags, platform := cmd.Flags(), &options.Platform
	flags.StringArrayVar(&options.CRDs, "crds", nil,
		"a folder or file of CRDs to check custom resources against, by its `path`; may be repeated")
	flags.StringSliceVar(&options.Skip, "skip", nil, "`kinds` to leave unchecked")
	flags.BoolVar(&options.SkipUnknown, "skip-unknown", false, "leave unchecked every custom kind that has no schema")
	flags.StringArrayVar(&options.Exclude, "exclude", nil,
		"pass over the files and folders whose path or name matches this `pattern`; may be repeated")
	flags.StringVar(&platform.Versions.Agones, "agones-version", "",
		"the cluster's Agones `version` (default "+gen.DefaultAgonesVersion+")")
	flags.StringVar(&platform.Versions.Kubernetes, "kubernetes-version", "",
		"the cluster's Kubernetes `version` (default: one that its Agones supports)")
	flags.StringSliceVar(&gates, "feature-gates", nil,
		"the Agones `gates` that differ from the defaults, as PlayerTracking=true,CountsAndLists=false")
	flags.StringVar(&platform.CloudProduct, "cloud-product", "",
		"the `product` that Agones runs on: generic or gke-autopilot (default generic)")
	flags.StringSliceVar(&ranges, "port-ranges", nil,
		"all of the cluster's port `ranges`, as default=7000-8000,voice=9000-9100")
	return cmd
}

// parseGates also takes gates joined by &, as the Agones chart's featureGates value has them.
func parseGates(values []string) (map[string]bool, error) {
	gates := map[string]bool{}
	for _, value := range strings.FieldsFunc(strings.Join(values, "&"), func(r rune) bool { return r == '&' }) {
		name, text, _ := strings.Cut(strings.TrimSpace(value), "=")
		on, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("--feature-gates: write %q as %s=true or %[2]s=false", value, name)
		}
		gates[name] = on
	}
	return gates, nil
}

func parsePortRanges(values []string) (map[string]gen.PortRange, error) {
	if len(values) == 0 {
		return nil, nil
	}
	ranges := map[string]gen.PortRange{}
	for _, value := range values {
		name, span, _ := strings.Cut(value, "=")
		var r gen.PortRange
		if _, err := fmt.Sscanf(span+"\n", "%d-%d\n", &r.MinPort, &r.MaxPort); err != nil {
			return nil, fmt.Errorf("--port-ranges: write %q as NAME=MIN-MAX", value)
		}
		ranges[name] = r
	}
	return ranges, nil
}
