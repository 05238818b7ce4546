package regions

// This lets `cue vet ./regions` and editors check the input. fleetgen does not need it.

import "fleetgen.local/schema"

schema.#Input
