package cli

import (
	"errors"
	"time"

	prom "github.com/prometheus/common/model"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/scale"
)

func newScale(a *app) *cobra.Command {
	var o scale.Options
	cmd := &cobra.Command{
		Use:   "scale FLEET",
		Short: "Change a fleet's size now, whatever schedule is running",
		Long: `Writes regions/REGION.scale.yaml, regenerates, and prints the size that will apply. Commit and push it.

The policy that is running now takes the numbers. The autoscaler's other policies are only ever raised.
With --for, Agones goes back to the usual policies by itself, and no commit is needed.
For a counter or list autoscaler, the numbers are capacity and not servers.`,
		Example: `  fleetgen scale ranked --region eu-west --buffer 80 --max 900 --for 12h
  fleetgen scale hub --wave 1 --replicas 6
  fleetgen scale ranked --all --reset`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: byPosition(a.complete(workloadNames)),
	}
	flags, where := cmd.Flags(), whereFlags(cmd)
	buffer := flags.String("buffer", "", "how many servers to keep Ready, or a share such as 20%")
	flags.Int32("min", 0, "the autoscaler's minimum")
	flags.Int32("max", 0, "the autoscaler's maximum")
	flags.Int32("replicas", 0, "the size of a fleet that has no autoscaler")
	flags.Var((*prom.Duration)(&o.For), "for", "end the change after this long, such as 90m, 12h or 3d")
	flags.BoolVar(&o.Reset, "reset", false, "take back all that scale has set for the fleet")
	given := func(name string) *int32 {
		if value, _ := flags.GetInt32(name); flags.Changed(name) {
			return &value
		}
		return nil
	}
	cmd.RunE = a.inProject(func(cmd *cobra.Command, p *gen.Project, args []string) (err error) {
		o.Fleet, o.Now, o.Min, o.Max, o.Replicas = args[0], time.Now(), given("min"), given("max"), given("replicas")
		if flags.Changed("buffer") {
			o.Buffer = new(intstr.Parse(*buffer))
		}
		if flags.Changed("for") && o.For == 0 {
			return errors.New("--for is zero; to end a change now, use --reset")
		}
		if o.Regions, o.Wave, err = where(); err != nil {
			return err
		}
		scaled, err := scale.Run(cmd.Context(), p, o)
		if err != nil {
			return err
		}
		return verdict(scaled.Findings, a.printer().Scaled(scaled))
	})
	return cmd
}
