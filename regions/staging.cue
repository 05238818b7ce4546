package regions

regions: staging: {
	clusters: main: server: "https://staging.k8s.example.com"
	environment: "staging"
	wave:        0
	timeZone:    "UTC"
	installAgones: enabled: true
}
