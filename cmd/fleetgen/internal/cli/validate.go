package cli

import "github.com/spf13/cobra"

func newValidate(*app) *cobra.Command { return &cobra.Command{Use: "validate"} }
