package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/move"
	"fleetgen/pkg/gen/promote"
)

func newPromote(a *app) *cobra.Command {
	var o promote.Options
	cmd := &cobra.Command{
		Use:   "promote [IMAGE... | WORKLOAD [IMAGE]]",
		Short: "Give regions a revision and regenerate, or show which build each region should run",
		Long: `A revision is a frozen copy of the builds, configs and templates. Each region runs one.

With images or nothing, the regions get the input as it is now, with the newest good builds and those images.
If an earlier wave already runs the images, they get its revision. With --from they get what a region runs,
and with --to a revision from "fleetgen history". With a workload it is a hotfix: only that build changes.
With no flags, it prints which build each region should run.

--wave and --all skip the regions that are on hold. A frozen workload's build moves only when it is named.
Each region keeps its own registry, unless you give a workload, an image and --region.
Without a build, --hold and --release change only the hold.`,
		Example: `  fleetgen promote
  fleetgen promote registry.example.com/arena/server:1.6.0 registry.example.com/arena/proxy:0.9.5 --wave 0
  fleetgen promote --from staging --wave 1
  fleetgen promote ranked --tag 1.6.1 --region eu-west
  fleetgen promote --region eu-west --release`,
		ValidArgsFunction: byPosition(a.complete(workloadNames)),
	}
	where := whereFlags(cmd)
	cmd.RunE = a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) error {
		var nowhere error
		o.Where, nowhere = whereOf(where())
		if err := cmp.Or(refuseEmpty(cmd, "from", "to", "tag"), parsePromoteArguments(&o, args)); err != nil {
			return err
		}
		holding := cmd.Flags().Changed("hold")
		switch {
		case nowhere != nil && !o.NamesBuilds() && !holding && !o.Release && !o.Again:
			return a.builds(p, o.Workload)
		case nowhere != nil:
			return nowhere
		case len(o.Images) > 0 && o.From+o.To+o.Tag != "":
			return errors.New("give only one of an image, --from, --to and --tag")
		case o.To != "" && o.Workload != "":
			return errors.New("--to moves a whole revision: leave the workload out")
		case holding && strings.TrimSpace(o.Hold) == "":
			return errors.New("--hold is empty: give the reason for the hold")
		case o.Tag != "" && o.Workload == "", !o.NamesBuilds() && o.Workload != "":
			return errors.New("say what: IMAGE, --from REGION, WORKLOAD IMAGE, or WORKLOAD --tag TAG")
		}
		promoted, err := promote.Run(cmd.Context(), p, o)
		if err != nil {
			return err
		}
		return verdict(promoted.Findings, a.printer().Promoted(promoted))
	})
	flags := cmd.Flags()
	flags.StringVar(&o.From, "from", "", "take this region's revision, with the builds that it runs")
	flags.StringVar(&o.To, "to", "", "take this `revision`")
	flags.StringVar(&o.Tag, "tag", "", "keep the workload's repository, and take this tag")
	flags.StringVar(&o.Hold, "hold", "", "hold the regions, for this `reason`")
	flags.BoolVar(&o.Release, "release", false, "lift the regions' holds; with --wave or --all, only those of a rollback")
	flags.BoolVar(&o.Again, "again", false, "allow a revision or a build that was rolled back")
	cmd.MarkFlagsMutuallyExclusive("from", "to", "tag")
	cmd.MarkFlagsMutuallyExclusive("hold", "release")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("from", a.complete(regionNames)))
	return cmd
}

// whereOf turns what whereFlags reads into the regions of a promotion or a rollback.
func whereOf(regions []string, wave *int, err error) (move.Where, error) {
	return move.Where{Regions: regions, Wave: wave, All: err == nil && regions == nil && wave == nil}, err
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
		if len(args) > 0 && o.From+o.To+o.Tag == "" { // its image, which may have no tag
			o.Images, args = []string{args[0]}, args[1:]
		}
	}
	for _, arg := range args {
		switch {
		case isImage(arg) && (o.Workload == "" || o.Images == nil):
			o.Images = append(o.Images, arg)
		case isImage(arg):
			return errors.New("a workload takes one image; leave its name out to promote several")
		case len(o.Where.Regions) > 0:
			o.Where.Regions = append(o.Where.Regions, arg)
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
