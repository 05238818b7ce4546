package regions

regions: "eu-west": {
	clusters: main: server: "https://eu-west.k8s.example.com"
	environment: "production"
	wave:        2
	timeZone:    "Europe/Dublin"
	nodeSelector: "example.com/role": "game"
	portRanges: league: {minPort: 8100, maxPort: 8199}

	fleets: ranked: autoscaler: buffer: maxReplicas: 320

	// Only this region hosts the league. Its organisers' service decides how many servers there are.
	fleets: league: _server & {
		ports: game: range: "league"
		env: MODE: "league"
		secretMounts: broadcast: mountPath: "/run/broadcast"
		autoscaler: webhook: service: {name: "league-sizer", namespace: "esports", path: "scale"}
	}
	secrets: broadcast: sealed: encryptedData: "stream.key": "AgBleGFtcGxlIG9ubHk6IHNlYWwgeW91ciBvd24gd2l0aCBrdWJlc2VhbA=="
}
