// expect: warning
// has: [dead-game]
// why: an ordinary sidecar keeps the pod Running after the game dies, and Agones 1.59 leaves the server Allocated; import writes this line

package regions

fleets: game: {nativeSidecars: false, sidecars: logs: image: "registry.example.com/logs:1"}
