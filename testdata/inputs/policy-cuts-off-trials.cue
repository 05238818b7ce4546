// expect: warning
// has: so every release fails
// has: fleetgen/component in (hook, trial)
package regions

fleets: game: podLabels: app: "game"
objects: deny: {
	apiVersion: "networking.k8s.io/v1"
	kind:       "NetworkPolicy"
	spec: {podSelector: {}, policyTypes: ["Egress"]}
}
objects: game: {
	apiVersion: "networking.k8s.io/v1"
	kind:       "NetworkPolicy"
	spec: {podSelector: matchLabels: app: "game", policyTypes: ["Egress"], egress: [{}]}
}
