// expect: error
// has: [kustomize-annotation]
// why: Kustomize would leave the Fleet out

package regions

fleets: game: annotations: "config.kubernetes.io/local-config": "true"
