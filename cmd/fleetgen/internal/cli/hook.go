package cli

import (
	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/hookcli"
	"fleetgen/pkg/gen/hook"
)

func newHook(a *app) *cobra.Command {
	return hookcli.New(func(outcome hook.Outcome) error { return a.printer().Hook(outcome) }, exitFindings)
}
