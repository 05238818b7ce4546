package regions

regions: "ap-northeast": {
	clusters: main: {
		server:       "https://ap-northeast.k8s.example.com"
		cloudProduct: "gke-autopilot"
		// Agones was installed here with this namespace in its values.
		chartOwnsSdkAccount: true
	}
	environment: "production"
	wave:        1
	timeZone:    "Asia/Tokyo"

	// This region pulls from a cache nearby. Promotions still use the original names.
	mirrors: {
		"registry.example.com": "asia.example.com/cache"
		"registry.k8s.io":      "asia.example.com/kubernetes"
	}

	// Adopted with a count in git, so Argo CD is told to leave the live one alone.
	fleets: ranked: replicas: 12
	fleets: ranked: canary: {image: "\(_registry)/server:3.9.0", replicas: 2}
}
