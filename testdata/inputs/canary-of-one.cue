// expect: pass
// why: the matchmaker falls back on the stable fleet while a canary rolls
// lacks: [small-pool]

package regions

fleets: game: canary: image: "registry.example.com/game/server:2.0.0"
