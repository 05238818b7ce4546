package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/ship"
)

func newShip(a *app) *cobra.Command {
	var o ship.Options
	cmd := &cobra.Command{
		Use:   "ship [IMAGE...]",
		Short: "Take a release through every wave, and roll it back if it fails",
		Long: `For each wave, ship promotes, commits, pushes, waits for the revision to arrive, and
watches its servers under real players. It skips held regions. If it is stopped at any
point, running it again carries on.

Progress goes to stderr. The summary goes to stdout, as Markdown with --format markdown.

Exits 0 when every wave has passed, 3 when the release failed and was rolled back,
and 2 when it cannot tell. It then rolls nothing back.`,
		Example: `  fleetgen ship registry.example.com/arena/server:1.6.0
  fleetgen ship --soak 30m --format markdown >> "$GITHUB_STEP_SUMMARY"`,
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, images []string) error {
			if o.Soak < 0 || o.Timeout <= 0 {
				return errors.New("--soak may not be negative, and --timeout must be more than zero")
			}
			progress := &report.ShipProgress{Out: a.stderr, Soak: o.Soak}
			if file, ok := a.stderr.(*os.File); ok && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == "" {
				progress.Width, progress.Height, _ = term.GetSize(int(file.Fd())) // what is no terminal has no size
			}
			o.Images, o.Progress = images, progress.Show
			result, err := ship.Run(cmd.Context(), p, o)
			if err != nil {
				return err
			}
			progress.Erase()
			if err := a.printer().Ship(result); err != nil {
				return err
			}
			return map[ship.Outcome]error{
				ship.Refused: exitFindings, ship.Stopped: exitFailure, ship.Failed: exitDrift,
			}[result.Outcome]
		}),
	}
	flags := cmd.Flags()
	flags.DurationVar(&o.Soak, "soak", 10*time.Minute, "how long to watch each wave's servers once it has arrived")
	flags.DurationVar(&o.Timeout, "timeout", 15*time.Minute, "how long each wave may take to arrive")
	flags.BoolVar(&o.Again, "again", false, "ship a revision or a build although it was rolled back")
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`; the default is what kubectl reads")
	return cmd
}
