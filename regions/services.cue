package regions

services: matchmaker: {
	kind:  "Rollout"
	image: "\(_registry)/matchmaker:6.1.2"
	ports: http: {containerPort: 8080, port: 80}
	resources: requests: {cpu: "250m", memory: "256Mi"}
	readinessProbe: httpGet: {path: "/ready", port: "http"}
	env: TICKET_KEY: secretKeyRef: {name: "tickets", key: "current"}
	strategy: canary: steps: [
		{setWeight: 10}, {pause: duration: "2m"},
		{setWeight: 50}, {pause: duration: "2m"},
	]
	autoscaler: {minReplicas: 2, maxReplicas: 16, cpuUtilization: 65}
}

services: queue: {
	image: "\(_registry)/queue:1.12.0"
	ports: grpc: containerPort: 9090
	resources: requests: {cpu: "100m", memory: "128Mi"}
	replicas: 2
}

secrets: tickets: external: {
	store:           "vault"
	refreshInterval: "15m"
	keys: {
		current: {key: "skyforge/tickets", property: "current"}
		previous: {key: "skyforge/tickets", property: "previous"}
	}
}

objects: "queue-budget": {
	apiVersion: "policy/v1"
	kind:       "PodDisruptionBudget"
	spec: {maxUnavailable: 1, selector: matchLabels: "app.kubernetes.io/name": "queue"}
}
