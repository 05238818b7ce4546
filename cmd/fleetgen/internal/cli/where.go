package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// whereFlags gives a command --region, --wave and --all, which exclude each other. The returned function reads the
// flags. For --all, the regions and the wave are both nil.
func whereFlags(cmd *cobra.Command) func() (regions []string, wave *int, err error) {
	flags := cmd.Flags()
	regions := flags.StringSlice("region", nil, "a region; repeat or use commas for more")
	wave := flags.Int("wave", 0, "the regions of this wave")
	all := flags.Bool("all", false, "every region")
	cmd.MarkFlagsMutuallyExclusive("region", "wave", "all")
	return func() ([]string, *int, error) {
		switch {
		case flags.Changed("wave"):
			return nil, wave, nil
		case *all:
			return nil, nil, nil
		case len(*regions) == 0:
			return nil, nil, errors.New("say where: --region NAME, --wave N or --all")
		}
		return *regions, nil, nil
	}
}
