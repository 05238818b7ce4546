package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/status"
)

// errEmptyRegion keeps a script whose variable is unset from passing with no cluster read.
var errEmptyRegion = errors.New("--region is empty: name a region, or leave the flag out for all of them")

func newStatus(a *app) *cobra.Command {
	var o status.Options
	var wave int
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Compare the live clusters with out/",
		Long: `Reads every cluster at once, and writes nothing. Trouble is printed first.

A cluster is reached through the kubeconfig context that its "context" field names, or else the one whose
server is the cluster's. The current context is never a fallback.

Exits 0 when all is as out/ says, 3 when not or when a fleet or service is in trouble,
and 2 when a cluster cannot be read.`,
		Example: `  fleetgen status
  fleetgen status --region eu-west --format json
  fleetgen status --wave 1 --wait 15m --soak 10m`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if o.Wait < 0 || o.Soak < 0 || o.Timeout <= 0 {
				return errors.New("--wait and --soak may not be negative, and --timeout must be more than zero")
			}
			if cmd.Flags().Changed("region") && len(o.Regions) == 0 {
				return errEmptyRegion
			}
			if cmd.Flags().Changed("wave") {
				o.Wave = &wave
			}
			o.Progress = a.statusProgress()
			r, findings, err := status.Run(cmd.Context(), p, o)
			if r == nil || err != nil {
				return a.refused(findings, err)
			}
			switch err := a.printer().Status(r); {
			case err != nil:
				return err
			case len(r.Unreadable) > 0 && r.Verdict != status.Failed:
				return exitFailure
			case r.Differs() || r.Verdict != status.Passed:
				return exitDrift
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Regions, "region", nil, "read only this region; repeat or use commas for more")
	flags.IntVar(&wave, "wave", 0, "read only the regions of this wave")
	flags.DurationVar(&o.Wait, "wait", 0, "keep reading for this long, until the release has arrived or has failed")
	flags.DurationVar(&o.Soak, "soak", 0, "once the release has arrived, watch its servers for this long")
	flags.DurationVar(&o.Timeout, "timeout", time.Minute, "give up on a cluster that takes longer to read once")
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`; the default is what kubectl reads")
	cmd.MarkFlagsMutuallyExclusive("region", "wave")
	return cmd
}

// statusProgress prints a line when something changes, and at least once a minute so that CI sees a live job.
func (a *app) statusProgress() func(*status.Report) {
	started, printed, last := time.Now(), time.Now(), ""
	return func(r *status.Report) {
		if line := report.StatusProgress(r); line != last || time.Since(printed) > time.Minute {
			a.progress("waiting (%s): %s", time.Since(started).Round(time.Second), line)
			printed, last = time.Now(), line
		}
	}
}
