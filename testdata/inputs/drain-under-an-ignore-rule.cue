// expect: error
// has: [drain-blocked]
// why: Argo CD would never apply replicas: 0

package regions

regions: eu: state: "draining"
project: argocd: {
	syncOptions: ["RespectIgnoreDifferences=true"]
	ignoreDifferences: [{group: "*", kind: "Fleet", jqPathExpressions: [".spec.replicas"]}]
}
