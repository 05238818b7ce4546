package regions

// Moving to a newer Agones: green takes the players, while blue finishes its matches.
regions: "us-east": {
	clusters: {
		blue: {
			server: "https://us-east-blue.k8s.example.com"
			versions: {agones: "1.55", kubernetes: "1.33"}
			state: "draining"
		}
		green: server: "https://us-east-green.k8s.example.com"
	}
	environment: "production"
	wave:        3
	timeZone:    "America/New_York"

	services: matchmaker: autoscaler: minReplicas: 4
}
