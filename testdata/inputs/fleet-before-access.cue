// expect: error
// has: the fleet's trial runs in wave -32, but needs ServiceAccount agones-sdk

package regions

fleets: game: syncWave: -30
