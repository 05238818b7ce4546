package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	prom "github.com/prometheus/common/model"
	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/simulate"
)

func newSimulate(a *app) *cobra.Command {
	var options simulate.Options
	var zone, page string
	var boot, match time.Duration
	since, maxWaiting := prom.Duration(7*24*time.Hour), percentage(1)
	cmd := &cobra.Command{
		Use:   "simulate (--demand FILE | --prometheus URL) [--tune]",
		Short: "Replay demand against the autoscalers, say who would wait, and find cheaper values",
		Long: `Replays demand against the project's autoscalers, with no cluster. With --tune, it finds the
cheapest values that keep waits within --max-waiting, and prints the lines of CUE to change.

The demand comes from Agones's metrics in Prometheus, or from a CSV file with the columns time,
region, fleet and demand. Demand is how many matches are wanted at once or, for a Counter or List
autoscaler, how many of its key. It runs in a straight line between rows. Nodes are assumed to be there.`,
		Example: `  fleetgen simulate --prometheus http://localhost:9090 --since 7d --tune
  fleetgen simulate --demand launch.csv --boot 45s --match 20m --lose eu-west@2030-06-01T20:00Z --html launch.html
  fleetgen simulate --demand launch.csv --boot 45s --match 20m --max-waiting 0.5%`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) (err error) {
			if options.Zone, err = time.LoadLocation(zone); err != nil {
				return fmt.Errorf("--time-zone: %w; use an IANA name, such as Europe/Dublin", err)
			}
			options.Dir, options.Now = a.dir, time.Now()
			options.Since, options.MaxWaiting = time.Duration(since), float64(maxWaiting)
			if cmd.Flags().Changed("boot") {
				options.Boot = &boot
			}
			if cmd.Flags().Changed("match") {
				options.Match = &match
			}
			result, findings, err := simulate.Run(cmd.Context(), p, options)
			if result == nil {
				return a.refused(findings, err)
			}
			if err := errors.Join(a.printer().Simulated(result), writeSimulationPage(page, result)); err != nil {
				return err
			}
			switch {
			case result.Tuning != nil && result.Tuning.Refusals != nil:
				return exitFindings
			case cmd.Flags().Changed("max-waiting"):
				return a.limitWaiting(result)
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.DemandFile, "demand", "", "the CSV `FILE` of demand")
	flags.StringArrayVar(&options.Prometheus, "prometheus", nil,
		"take the demand from the Prometheus at `URL`; for a server in each region, repeat it as REGION=URL")
	flags.Var(&since, "since", "how far back to read Prometheus")
	flags.DurationVar(&boot, "boot", 0, "how long a new server takes to become Ready, for fleets that set no boot")
	flags.DurationVar(&match, "match", 0, "how long a match lasts, for fleets that set no match")
	flags.BoolVar(&options.ReuseServers, "reuse-servers", false,
		"a server becomes Ready again after its last match, and does not shut down")
	flags.StringArrayVar(&options.Losses, "lose", nil,
		"lose a region, as `REGION@TIME`, and send its demand along its failover; may be repeated")
	flags.StringVar(&zone, "time-zone", "UTC", "the IANA `zone` of times that name none")
	flags.BoolVar(&options.Tune, "tune", false, "find the cheapest values that keep waits within --max-waiting")
	flags.Var(&maxWaiting, "max-waiting",
		"the share of a fleet's requests that may wait; if this is given, exit 1 when more do")
	flags.StringVar(&page, "html", "", "also write charts to `FILE`, as one page that needs no network")
	cmd.MarkFlagsOneRequired("demand", "prometheus")
	cmd.MarkFlagsMutuallyExclusive("demand", "prometheus")
	cmd.MarkFlagsMutuallyExclusive("demand", "since")
	return cmd
}

// limitWaiting fails if too many of a fleet's requests waited, with the tuned values if there are any.
// It also names the fleets that it cannot judge.
func (a *app) limitWaiting(result *simulate.Result) (err error) {
	for _, f := range result.Fleets {
		switch f.Outcome = cmp.Or(f.TunedOutcome, f.Outcome); {
		case f.Outcome == nil:
			a.progress("fleetgen: --max-waiting does not cover %s in %s, which is not simulated", f.Name, f.Region)
		case result.NeedsAction(f):
			a.progress("fleetgen: %.3g%% of the requests for %s in %s waited, and --max-waiting is %g%%",
				f.WaitedPercent(), f.Name, f.Region, result.MaxWaiting)
			err = exitFindings
		}
	}
	return err
}

func writeSimulationPage(path string, result *simulate.Result) error {
	if path == "" {
		return nil
	}
	page, err := report.SimulationPage(result)
	if err != nil {
		return err
	}
	return os.WriteFile(path, page, 0o666)
}

// percentage is a flag's value from 0 to 100, written with or without the sign.
type percentage float64

func (p *percentage) String() string { return fmt.Sprintf("%g%%", float64(*p)) }

func (p *percentage) Type() string { return "percent" }

func (p *percentage) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "%")), 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > 100 {
		return errors.New("give a percentage from 0 to 100, such as 0.5")
	}
	*p = percentage(value)
	return nil
}
