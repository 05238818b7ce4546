package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/cleanup"
)

func newCleanup(a *app) *cobra.Command {
	var o cleanup.Options
	cmd := &cobra.Command{
		Use:   "cleanup",
		Short: "Drain and delete what this project deployed and git no longer has",
		Long: `Deletes the objects that this project wrote and that Argo CD reports as requiring pruning, once their
Application has synced. It needs project.argocd.context. Without --yes it only says what it would do.
A cluster that has left git is cleaned up only if --region names its region, and only once its Fleets were drained.

A Fleet is scaled to zero, and deleted once its last server has gone, so no match is ended.
A secret, a ConfigMap or an account is deleted once nothing uses it.

Exits 3 when --yes has left something for a later run, and 2 when a cluster cannot be read.`,
		Example: `  fleetgen cleanup
  fleetgen cleanup --region eu-west --yes
  fleetgen cleanup --yes --wait 1h`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if o.Wait < 0 || o.Wait > 0 && !o.Yes {
				return errors.New("--wait takes a time that is not negative, and needs --yes")
			}
			if cmd.Flags().Changed("region") && len(o.Regions) == 0 {
				return errEmptyRegion
			}
			r, findings, err := cleanup.Run(cmd.Context(), p, o)
			if r == nil {
				return a.refused(findings, err)
			}
			switch err := errors.Join(err, a.printer().Cleanup(r)); {
			case err != nil:
				return err
			case r.Broken():
				return exitFailure
			case o.Yes && r.Unfinished():
				return exitDrift
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Regions, "region", nil, "clean up only this region; repeat or use commas for more")
	flags.BoolVar(&o.Yes, "yes", false, "make the changes")
	flags.DurationVar(&o.Wait, "wait", 0, "wait this long for syncs and matches to end")
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`; the default is what kubectl reads")
	return cmd
}
