// expect: pass
// order: A B
// why: order.env is kept, so that import replaces no server

package regions

fleets: game: {env: {A: "$(B)", B: "1"}, order: env: ["A", "B"]}
