// expect: error
// has: at most 1000
// why: without the chart value, a list holds at most 1000

package regions

fleets: game: lists: players: capacity: 2000
