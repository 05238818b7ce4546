// expect: error
// has: [destructive-sync]
// why: the option reaches every Fleet

package regions

project: argocd: syncOptions: ["Replace=true"]
