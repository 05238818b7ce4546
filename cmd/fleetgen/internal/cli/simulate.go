package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/simulate"
)

func newSimulate(a *app) *cobra.Command {
	var options simulate.Options
	var zone, page string
	maxWaiting := percentage(100)
	cmd := &cobra.Command{
		Use:   "simulate --demand FILE --boot DURATION --match DURATION",
		Short: "Replay demand against the autoscalers, and say who would wait",
		Long: `Replays a demand file against the project's autoscalers, with no cluster. Where requests
wait, it names the input line that is the cause, and the smallest value that cures it.

The file is CSV with the columns time, region, fleet and demand. Demand is how many matches
are wanted at once or, for a Counter or List autoscaler, how many of its key. It runs in a
straight line between rows. Nodes are assumed to be there.`,
		Example: `  fleetgen simulate --demand launch.csv --boot 45s --match 20m
  fleetgen simulate --demand launch.csv --boot 45s --match 20m --lose eu-west@2030-06-01T20:00Z --html launch.html
  fleetgen simulate --demand launch.csv --boot 45s --match 20m --max-waiting 0.5%`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) (err error) {
			if options.Zone, err = time.LoadLocation(zone); err != nil {
				return fmt.Errorf("--time-zone: %w; use an IANA name, such as Europe/Dublin", err)
			}
			options.Dir = a.dir
			result, findings, err := simulate.Run(p, options)
			if result == nil {
				return a.refused(findings, err)
			}
			if err := errors.Join(a.printer().Simulated(result), writeSimulationPage(page, result)); err != nil {
				return err
			}
			if !cmd.Flags().Changed("max-waiting") {
				return nil
			}
			return a.limitWaiting(result, maxWaiting)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.DemandFile, "demand", "", "the CSV `FILE` of demand")
	flags.DurationVar(&options.Boot, "boot", 0, "how long a new server takes to become Ready")
	flags.DurationVar(&options.Match, "match", 0, "how long a match lasts")
	flags.BoolVar(&options.ReuseServers, "reuse-servers", false,
		"a server becomes Ready again after its last match, and does not shut down")
	flags.StringArrayVar(&options.Losses, "lose", nil,
		"lose a region, as `REGION@TIME`, and send its demand along its failover; may be repeated")
	flags.StringVar(&zone, "time-zone", "UTC", "the IANA `zone` of times that name none")
	flags.Var(&maxWaiting, "max-waiting", "exit 1 if more than this share of any fleet's requests wait")
	flags.StringVar(&page, "html", "", "also write charts to `FILE`, as one page that needs no network")
	for _, name := range []string{"demand", "boot", "match"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}

// limitWaiting fails if too many of a fleet's requests waited. It also names the fleets that it cannot judge.
func (a *app) limitWaiting(result *simulate.Result, most percentage) (err error) {
	for _, f := range result.Fleets {
		switch {
		case f.Outcome == nil:
			a.progress("fleetgen: --max-waiting does not cover %s in %s, which is not simulated", f.Name, f.Region)
		case f.WaitedPercent() > float64(most):
			a.progress("fleetgen: %.3g%% of the requests for %s in %s waited, and --max-waiting is %s",
				f.WaitedPercent(), f.Name, f.Region, &most)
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
