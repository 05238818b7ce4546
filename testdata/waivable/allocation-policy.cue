package regions

objects: us: {
	apiVersion: "multicluster.agones.dev/v1"
	kind:       "GameServerAllocationPolicy"
	spec: {priority: 1, weight: 100}
	spec: connectionInfo: {clusterName: "us", namespace: "games", allocationEndpoints: ["us.example.com:443"], secretName: "client"}
}
secrets: client: external: {store: "vault", keys: "tls.crt": key: "client"}
