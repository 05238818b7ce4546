package regions

regions: "eu-west": {
	clusters: main: server: "https://eu-west.k8s.example.com"
	environment: "production"
	wave:        2
	timeZone:    "Europe/Dublin"
	nodeSelector: "example.com/role": "game"
	portRanges: league: {minPort: 8100, maxPort: 8199}

	allFleets: env: DATA_RESIDENCY: "eu"
	fleets: ranked: autoscaler: {
		buffer: maxReplicas: 320
		// While it lasts, this wins over the inherited weekend schedule.
		schedules: launch: {
			between: {start: "2099-03-01T16:00:00Z", end: "2099-03-08T00:00:00Z"}
			buffer: {bufferSize: 60, minReplicas: 120, maxReplicas: 900}
		}
	}

	// Only this region hosts the league. Its organisers' service decides how many servers there are.
	fleets: league: {
		ports: game: range: "league"
		env: MODE: "league"
		secretMounts: broadcast: mountPath: "/run/broadcast"
		autoscaler: webhook: service: {name: "league-sizer", namespace: "esports", path: "scale"}
	}
	secrets: broadcast: sealed: encryptedData: "stream.key": "AgBleGFtcGxlIG9ubHk6IHNlYWwgeW91ciBvd24gd2l0aCBrdWJlc2VhbA=="
}
