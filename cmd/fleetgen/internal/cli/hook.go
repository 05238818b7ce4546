package cli

import "github.com/spf13/cobra"

func newHook(*app) *cobra.Command { return &cobra.Command{Use: "hook"} }
