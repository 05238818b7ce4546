package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/diag"
)

func newDayTwo(a *app) []*cobra.Command {
	return []*cobra.Command{newPlan(a), newPromote(a), newCapacity(a), newExplain(a)}
}

func newRegionRetirement(a *app) []*cobra.Command {
	return []*cobra.Command{newRegionDrain(a), newRegionRemove(a)}
}

// argument returns an optional argument, or "".
func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

// refused ends a command that has no result: with its failure, or with the findings that stopped it.
func (a *app) refused(findings diag.Findings, err error) error {
	if err != nil {
		return err
	}
	return verdict(findings, a.printer().Findings(findings))
}
