// expect: error
// has: [destructive-sync]
// why: a sync would delete the Fleet and create it again

package regions

fleets: game: annotations: "argocd.argoproj.io/sync-options": "Force=true,Replace=true"
