package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/capacity"
)

func newCapacity(a *app) *cobra.Command {
	var regions []string
	var when string
	cmd := &cobra.Command{
		Use:   "capacity",
		Short: "Show each fleet's floor and ceiling in servers, CPU, memory, host ports and cost",
		Long: `The floor is a fleet with no players, and the ceiling is the most that its autoscaler
allows under any schedule. CPU and memory are requests, with every sidecar and
Agones's own. Cost needs prices, in the project or in any layer.`,
		Example: `  fleetgen capacity
  fleetgen capacity --region eu-west --at 2030-06-01T20:00:00Z
  fleetgen capacity --format json`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			if cmd.Flags().Changed("region") && len(regions) == 0 {
				return errEmptyRegion
			}
			at, err := parseTime(when)
			if err != nil {
				return err
			}
			report, findings, err := capacity.Run(p, regions, at)
			if report == nil {
				return a.refused(findings, err)
			}
			return a.printer().Capacity(report)
		}),
	}
	cmd.Flags().StringSliceVar(&regions, "region", nil, "only this region; repeat or use commas for more")
	cmd.Flags().StringVar(&when, "at", "", "count only the schedules that apply at this `time`: now, or RFC 3339")
	return cmd
}

func parseTime(text string) (*time.Time, error) {
	switch text {
	case "":
		return nil, nil //nolint:nilnil // no time is no failure
	case "now":
		return new(time.Now().Truncate(time.Second)), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, text); err == nil {
			return &at, nil
		}
	}
	return nil, fmt.Errorf("--at %q: write now, or date, time and zone, such as 2030-06-01T20:00:00Z or "+
		"2030-06-01T20:00+02:00", text)
}
