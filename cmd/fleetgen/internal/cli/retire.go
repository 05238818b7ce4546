package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/retire"
)

func newRegionDrain(a *app) *cobra.Command {
	return retirement(a, retire.Drain, &cobra.Command{
		Use:   "drain NAME",
		Short: "Let the matches of a region, a cluster or a fleet finish, and start no more",
		Long: `Sets state: "draining" and regenerates. The Fleets lose their autoscalers and their
Ready servers; matches finish, and services keep running. "region resume" undoes it.`,
		Example: `  fleetgen region drain eu-west
  fleetgen region drain us-east --cluster blue
  fleetgen region drain eu-west --fleet ranked-canary
  fleetgen region drain --all --fleet casual`,
	})
}

func newRegionResume(a *app) *cobra.Command {
	return retirement(a, retire.Resume, &cobra.Command{
		Use:   "resume NAME",
		Short: "Undo a drain",
		Long: `Takes back what "region drain" did with the same arguments, and regenerates.
The Fleets get their sizes and autoscalers back.`,
		Example: `  fleetgen region resume eu-west
  fleetgen region resume --all --fleet casual`,
	})
}

func newRegionRemove(a *app) *cobra.Command {
	return retirement(a, retire.Remove, &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove a region, a cluster or a fleet that has drained",
		Long: `Takes it out of regions/, with its pins, hold and waivers, regenerates, and prints the
next steps. It is refused until out/ shows its Fleets as draining. Inside a git
repository that means the committed out/, so the two steps cannot share a commit.`,
		Example: `  fleetgen region remove eu-west
  fleetgen region remove us-east --cluster blue
  fleetgen region remove --all --fleet casual`,
	})
}

// retirement gives a command the arguments that drain, resume and remove share.
func retirement(
	a *app, step func(context.Context, *gen.Project, retire.Subject) (*retire.Result, error), cmd *cobra.Command,
) *cobra.Command {
	var what retire.Subject
	var all bool
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), byPosition(a.complete(regionNames))
	cmd.RunE = a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
		what.Region = argument(args, 0)
		if err := refuseEmpty(cmd, "fleet", "cluster"); err != nil {
			return err
		}
		if all && (len(args) > 0 || what.Fleet == "") || !all && what.Region == "" {
			return errors.New("name one region, or give --all with --fleet")
		}
		retired, err := step(cmd.Context(), p, what)
		if err != nil {
			return err
		}
		return verdict(retired.Findings, a.printer().Retired(retired))
	})
	cmd.Flags().StringVar(&what.Cluster, "cluster", "", "only this cluster")
	cmd.Flags().StringVar(&what.Fleet, "fleet", "", "only this fleet, with its canary; FLEET-canary is the canary alone")
	cmd.Flags().BoolVar(&all, "all", false, "the fleet in every region, in place of NAME")
	cmd.MarkFlagsMutuallyExclusive("all", "cluster")
	return cmd
}
