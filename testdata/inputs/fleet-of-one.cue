// expect: warning
// why: every release leaves no Ready server for one boot time
// has: [small-pool]

package regions

fleets: b: {image: "registry.example.com/b:1", ports: game: containerPort: 7777, replicas: 1}
