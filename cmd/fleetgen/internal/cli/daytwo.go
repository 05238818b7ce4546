package cli

import "github.com/spf13/cobra"

func newDayTwo(*app) []*cobra.Command { return nil }

func newRegionRetirement(*app) []*cobra.Command { return nil }
