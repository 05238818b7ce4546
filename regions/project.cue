// Skyforge is a made-up studio. Its input uses every feature of fleetgen, and out/ is what it generates.
package regions

project: {
	name: "skyforge"
	git: {
		url:      "https://git.example.com/skyforge/deploy.git"
		revision: "main"
	}
	versions: {agones: "1.59", kubernetes: "1.34"}
	hookImage: "\(_registry)/fleetgen:0.1.0"

	// A mutating webhook on these clusters annotates pods of the queue.
	argocd: ignoreDifferences: [{
		group: "apps"
		kind:  "Deployment"
		name:  "queue"
		jqPathExpressions: [".spec.template.metadata.annotations[\"example.com/injected\"]"]
	}]
}

_registry: "registry.example.com/skyforge"

// Studio policy, in plain CUE: every region is in a known wave, and has its own on-call group.
regions: [Name=string]: {
	wave: >=0 & <=3
	operators: ["skyforge-\(Name)-oncall", "skyforge-sre"]
}
