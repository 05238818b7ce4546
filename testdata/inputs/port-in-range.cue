// expect: warning
// has: [host-port-in-range]
// why: every node holds UDP 7946, which Agones also hands out

package regions

objects: gossip: {apiVersion: "apps/v1", kind: "DaemonSet", spec: {selector: matchLabels: app: "gossip", template: {metadata: labels: app: "gossip", spec: containers: [{name: "gossip", image: "registry.example.com/gossip:1", ports: [{containerPort: 7946, hostPort: 7946, protocol: "UDP"}]}]}}}
