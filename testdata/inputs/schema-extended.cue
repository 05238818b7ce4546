// expect: pass
// why: stock CUE accepts a definition built on the schema

package regions

import "fleetgen.local/schema"

#Spot: schema.#Fleet & {spot: true}
fleets: game: #Spot
