// expect: warning
// has: [single-node-claim]
// why: the autoscaler wants 2 to 20 servers, and only one pod may use the claim

package regions

objects: world: {apiVersion: "v1", kind: "PersistentVolumeClaim", spec: {accessModes: ["ReadWriteOncePod"], resources: requests: storage: "10Gi"}}
fleets: game: volumeMounts: [{name: "world", mountPath: "/world"}]
fleets: game: pod: volumes: [{name: "world", persistentVolumeClaim: {claimName: "world"}}]
