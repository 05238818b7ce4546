package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/promote"
)

func newPromote(a *app) *cobra.Command {
	var o promote.Options
	var wave int
	cmd := &cobra.Command{
		Use:   "promote [IMAGE... | WORKLOAD [IMAGE]]",
		Short: "Pin regions to a build and regenerate, or show which build each region should run",
		Long: `Pins images in regions/images.yaml, and regenerates. If that fails, nothing changes.

With images, it pins every fleet, service and sidecar that runs one of their repositories.
With --from alone, it takes all that a region runs. With a workload, it moves only that one.
With no flags, it prints which build each region should run.

A wave skips the regions that are on hold. A frozen workload moves only when it is named.
Each region keeps its own registry, unless you give a workload, an image and --region.
Without a build, --hold and --release change only the hold.`,
		Example: `  fleetgen promote
  fleetgen promote registry.example.com/arena/server:1.6.0 registry.example.com/arena/proxy:0.9.5 --wave 0
  fleetgen promote --from staging --wave 1
  fleetgen promote ranked --tag 1.6.1 --region eu-west
  fleetgen promote --region eu-west --release`,
		ValidArgsFunction: byPosition(a.complete(workloadNames)),
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
			if cmd.Flags().Changed("wave") {
				o.Wave = &wave
			}
			if err := cmp.Or(refuseEmpty(cmd, "from", "tag"), parsePromoteArguments(&o, args)); err != nil {
				return err
			}
			aimed, holding := o.Wave != nil || len(o.Regions) > 0, cmd.Flags().Changed("hold")
			switch {
			case !aimed && !o.MovesBuilds() && !holding && !o.Release:
				return a.builds(p, o.Workload)
			case !aimed:
				return errors.New("say where: --region NAME or --wave N")
			case len(o.Images) > 0 && o.From+o.Tag != "":
				return errors.New("give only one of an image, --from and --tag")
			case holding && strings.TrimSpace(o.Hold) == "":
				return errors.New("--hold is empty: give the reason for the hold")
			case o.Tag != "" && o.Workload == "", !o.MovesBuilds() && (o.Workload != "" || !holding && !o.Release):
				return errors.New("say what: IMAGE, --from REGION, WORKLOAD IMAGE, or WORKLOAD --tag TAG")
			}
			promoted, err := promote.Run(cmd.Context(), p, o)
			if err != nil {
				return err
			}
			return verdict(promoted.Findings, a.printer().Promoted(promoted))
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Regions, "region", nil, "a region to promote, even if held; repeat or use commas for more")
	flags.IntVar(&wave, "wave", 0, "promote the regions of this wave that are not held")
	flags.StringVar(&o.From, "from", "", "take the builds that this region runs")
	flags.StringVar(&o.Tag, "tag", "", "keep the workload's repository, and take this tag")
	flags.StringVar(&o.Hold, "hold", "", "hold the regions, for this `reason`")
	flags.BoolVar(&o.Release, "release", false, "lift the regions' holds")
	cmd.MarkFlagsMutuallyExclusive("region", "wave")
	cmd.MarkFlagsMutuallyExclusive("from", "tag")
	cmd.MarkFlagsMutuallyExclusive("hold", "release")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("from", a.complete(regionNames)))
	return cmd
}

// parsePromoteArguments tells workloads from images by the tag or digest. A sidecar's name has a slash, but neither.
// Names after the images are more regions, as in --region eu-west us-east.
func parsePromoteArguments(o *promote.Options, args []string) error {
	if slices.Contains(args, "") {
		return errors.New("an argument is empty: give a workload or an image, or leave it out")
	}
	isImage := func(arg string) bool { return strings.ContainsAny(arg, ":@") }
	if len(args) > 0 && !isImage(args[0]) {
		o.Workload, args = args[0], args[1:]
		if len(args) > 0 && o.From+o.Tag == "" { // its image, which may have no tag
			o.Images, args = []string{args[0]}, args[1:]
		}
	}
	for _, arg := range args {
		switch {
		case isImage(arg) && (o.Workload == "" || o.Images == nil):
			o.Images = append(o.Images, arg)
		case isImage(arg):
			return errors.New("a workload takes one image; leave its name out to promote several")
		case len(o.Regions) > 0:
			o.Regions = append(o.Regions, arg)
		default:
			return fmt.Errorf("%q is not an image with a tag; name at most one workload, before its image", arg)
		}
	}
	return nil
}

func (a *app) builds(p *gen.Project, workload string) error {
	builds, findings, err := promote.List(p, workload)
	if err != nil || findings.HasErrors() {
		return a.refused(findings, err)
	}
	return a.printer().Builds(builds)
}
