// Command fetchcrds fills a folder with the pinned CRDs, for the integration tests to use as CRD_DIR.
package main

import (
	"context"
	"fmt"
	"os"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/manifest"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: fetchcrds DIR")
		os.Exit(2)
	}
	crds, err := apiserver.Downloads{}.Read(context.Background(), apiserver.Pins(manifest.DefaultAgonesVersion)...)
	if err == nil {
		err = crds.Save(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fetchcrds:", err)
		os.Exit(2)
	}
}
