package regions

project: argocd: {
	syncOptions: ["RespectIgnoreDifferences=true"]
	ignoreDifferences: [{group: "agones.dev", kind: "Fleet", jqPathExpressions: [".spec.template.spec.ports[].name"]}]
}
