package regions

_server: {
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

// Each mode is a fleet of the one server, with a label for allocators to select on.
for mode in ["ranked", "casual"] {
	fleets: (mode): _server & {
		serverLabels: "skyforge.example.com/mode": mode
		env: MODE:                                 mode
	}
}

fleets: ranked: {
	autoscaler: {
		buffer: {bufferSize: 12, minReplicas: 12, maxReplicas: 200}
		schedules: weekend: {
			cron:     "0 16 * * 5"
			duration: "56h"
			buffer: {bufferSize: 24, minReplicas: 40, maxReplicas: 400}
		}
	}
	allocationOverflow: labels: "skyforge.example.com/outdated": "true"
	drain: grace: "10m"
}

// Casual matches are short and cheap to lose, so they run on spot nodes, four rooms to a server.
fleets: casual: {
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
		proxy: {containerPort: 7000, container: "proxy"}
		voice: portPolicy: "Passthrough"
		admin: {portPolicy: "None", containerPort: 8443, protocol: "TCP"}
	}
	resources: requests: {cpu: "500m", memory: "2Gi"}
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
