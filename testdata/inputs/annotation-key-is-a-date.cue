// expect: error
// has: [kustomize-annotation]
// why: Kustomize fails on the key

package regions

fleets: game: annotations: "2024-01-01": "v"
