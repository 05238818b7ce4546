// expect: pass
// lacks: [limit-range]
package regions

objects: floor: {apiVersion: "v1", kind: "LimitRange", spec: limits: [{type: "Container", min: cpu: "10m"}]}
