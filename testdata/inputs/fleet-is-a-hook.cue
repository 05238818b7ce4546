// expect: error
// has: [destructive-sync]
// why: Argo CD deletes a hook before each sync

package regions

fleets: game: annotations: "argocd.argoproj.io/hook": "Sync"
