package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// refuseEmpty refuses flags that were given with no value. An unset variable in a script must not act as if the flag
// had been left out, since that would switch a check off, or widen a command from one fleet to a region.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	return nil
}
