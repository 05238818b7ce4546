// Command hooks is the program in the hook image: `fleetgen hook`, without CUE, Kustomize or any other command.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/hookcli"
	"fleetgen/pkg/gen/hook"
)

// release is set by the linker to the image's tag.
var release string

func main() {
	failed := errors.New("a hook failed")
	root := &cobra.Command{Use: "fleetgen", Version: cmp.Or(release, "(devel)"), SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(hookcli.New(func(outcome hook.Outcome) error {
		_, err := fmt.Println(outcome)
		return err
	}, failed))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if errors.Is(err, failed) {
		os.Exit(1)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "fleetgen:", err)
		os.Exit(2)
	}
}
