// Command fleetgen turns CUE descriptions of Agones fleets into Kustomize overlays and Argo CD objects.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // time zones must be known on machines that have no zone database

	"fleetgen/cmd/fleetgen/internal/cli"
)

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
