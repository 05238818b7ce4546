// expect: error
// has: [drain-blocked]
// why: the autoscaler would go on starting servers

package regions

fleets: game: state: "draining"
fleets: game: autoscaler: annotations: "argocd.argoproj.io/sync-options": "Prune=false"
