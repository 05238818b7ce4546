// expect: pass
// why: a percentage is a share of the Ready servers, so this step is 3 and needs no warning
// lacks: may remove

package regions

fleets: b: {image: "registry.example.com/b:1", ports: game: containerPort: 7777, strategy: rollingUpdate: {maxUnavailable: "25%", maxSurge: "25%"}, autoscaler: buffer: {bufferSize: 12, minReplicas: 12, maxReplicas: 200}}
