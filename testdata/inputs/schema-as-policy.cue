// expect: error
// why: a policy may use the schema's definitions
// has: not a single word

package regions

import "fleetgen.local/schema"

fleets: game: env: [string]: schema.#Word
fleets: game: env: A: "two words"
