//go:build containers

// Command registry serves an empty registry on the given address. The containers suite pushes the hook image to it.
package main

import (
	"log"
	"net/http"
	"os"

	"github.com/google/go-containerregistry/pkg/registry"
)

func main() { log.Fatal(http.ListenAndServe(os.Args[1], registry.New())) }
