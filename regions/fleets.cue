package regions

// Every mode runs the one server. Each has a label for allocators to select on.
allFleets: {
	image: "\(_registry)/server:3.8.0"
	ports: game: containerPort:             7777
	containerPorts: metrics: containerPort: 9100
	resources: {
		requests: {cpu: "750m", memory: "1Gi"}
		limits: memory: "1Gi"
	}
	health: {initialDelaySeconds: 20, periodSeconds: 10}
	configMounts: server: mountPath: "/etc/skyforge"
	env: {
		LOG_LEVEL: "info"
		TICKET_KEY: secretKeyRef: {name: "tickets", key: "current"}
	}
}

fleets: ranked: {
	serverLabels: "skyforge.example.com/mode": "ranked"
	env: MODE:                                 "ranked"
	autoscaler: {
		buffer: {bufferSize: 12, minReplicas: 12, maxReplicas: 200}
		schedules: weekend: {
			cron:     "0 16 * * 5"
			duration: "56h"
			// With no ceiling of its own, it follows each region's.
			buffer: {bufferSize: 24, minReplicas: 40}
		}
	}
	allocationOverflow: labels: "skyforge.example.com/outdated": "true"
	drain: grace: "10m"
}

// Players on old clients keep the old server, which promotions leave alone.
fleets: "ranked-v2": {
	extends: "ranked"
	frozen:  true
	image:   "\(_registry)/server:2.9.4"
	serverLabels: "skyforge.example.com/mode": "ranked-v2"
	autoscaler: {
		buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
		schedules: null
	}
	replicas: null
}

fleets: duel: {
	serverLabels: "skyforge.example.com/mode": "duel"
	env: MODE:                                 "duel"
	autoscaler: buffer: {bufferSize: 4, maxReplicas: 60}
}

fleets: coop: {
	extends: "duel"
	serverLabels: "skyforge.example.com/mode": "coop"
	env: MODE:                                 "coop"
}

// Casual matches are short and cheap to lose, so they run on spot nodes, four rooms to a server.
fleets: casual: {
	serverLabels: "skyforge.example.com/mode": "casual"
	env: MODE:                                 "casual"
	spot: true
	eviction: safe: "Always"
	counters: rooms: capacity: 4
	priorities: [{type: "Counter", key: "rooms", order: "Ascending"}]
	autoscaler: counter: {key: "rooms", bufferSize: 32, minCapacity: 32, maxCapacity: 800}
}

// The social hub sits behind a proxy, and keeps seats free.
fleets: hub: {
	image: "\(_registry)/hub:2.3.1"
	ports: {
		game: null
		proxy: {containerPort: 7000, container: "proxy"}
		voice: portPolicy: "Passthrough"
		admin: {portPolicy: "None", containerPort: 8443, protocol: "TCP"}
	}
	resources: {
		requests: {cpu: "500m", memory: "2Gi"}
		limits: memory: "2Gi"
	}
	lists: players: capacity: 100
	autoscaler: list: {key: "players", bufferSize: "20%", minCapacity: 600, maxCapacity: 5000}
	secretMounts: tickets: {mountPath: "/run/tickets", keys: ["current", "previous"]}
	sidecars: proxy: {
		image: "\(_registry)/proxy:0.9.4"
		resources: requests: {cpu: "100m", memory: "64Mi"}
		configMounts: proxy: mountPath: "/etc/proxy"
	}
	pod: terminationGracePeriodSeconds: 300
}
