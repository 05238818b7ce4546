// expect: pass
// why: a guard on a definition gives the same answer as in stock CUE
// has: pinned-no

package regions

import "fleetgen.local/schema"

_image: "registry.example.com/a:latest"
fleets: game: env: PINNED: [if (_image & schema.#PinnedImage) != _|_ {"pinned-yes"}, "pinned-no"][0]
