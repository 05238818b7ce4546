// expect: pass
// has: [git-url]

package regions

fleets: game: env: A: "1"
