package cli

import "github.com/spf13/cobra"

func newVerify(*app) *cobra.Command { return &cobra.Command{Use: "verify"} }
