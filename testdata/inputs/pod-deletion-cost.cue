// expect: error
// has: [pod-refused]
// why: the cost must be a number

package regions

fleets: game: podAnnotations: "controller.kubernetes.io/pod-deletion-cost": "high"
