// expect: error
// has: [autoscaler-stuck]
// why: a new server has no free room, so Agones fails at every sync

package regions

fleets: b: {image: "registry.example.com/b:1", ports: game: containerPort: 7777}
fleets: b: {counters: free: {count: 4, capacity: 4}, autoscaler: counter: {key: "free", bufferSize: 8, maxCapacity: 800}}
