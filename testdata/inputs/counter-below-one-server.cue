// expect: error
// has: [autoscaler-stuck]
// why: one server holds 1000 rooms, so Agones never starts any

package regions

fleets: b: {image: "registry.example.com/b:1", ports: game: containerPort: 7777}
fleets: b: {counters: rooms: {}, autoscaler: counter: {key: "rooms", bufferSize: 32, maxCapacity: 800}}
