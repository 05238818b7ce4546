package projecttest

import "fmt"

func (g generator) container(name string) string {
	return lines(
		g.image(name),
		"env: {ZONE: "+g.text()+", MODE: "+g.text()+`, EMPTY: ""}`,
		g.maybe(`env: KEY: secretKeyRef: {name: "keys", key: "current"}`),
		g.maybe(`env: NODE: fieldRef: fieldPath: "spec.nodeName"`),
		g.maybe(`args: ["--motd", `+g.text()+`]`),
		"resources: requests: {cpu: "+g.one(`"0.5"`, `"250m"`, "1", "0.1")+", memory: "+g.one(`"1024Mi"`, `"256Mi"`,
			"1Gi")+"}",
		g.maybe(`resources: limits: {cpu: 2, memory: "2Gi"}`),
		g.maybe(`secretMounts: keys: {mountPath: "/run/keys", keys: ["old"]}`),
		g.maybe(`securityContext: {runAsUser: 0, allowPrivilegeEscalation: false}`),
	)
}

func (g generator) pod() string {
	return lines(
		g.maybe("sidecars: logs: {\n"+g.container("logs")+"}"),
		g.maybe("initContainers: fetch: {\n"+g.container("fetch")+"}"),
		g.maybe(`podLabels: team: "no"`),
		g.maybe(`podAnnotations: "example.com/note": `+g.text()),
		g.maybe("pod: terminationGracePeriodSeconds: "+g.one("0", "600")),
		g.maybe(`pod: volumes: [{name: "scratch", emptyDir: {}}]`+"\n"+`volumeMounts: [{name: "scratch", mountPath: `+
			`"/scratch"}]`),
		g.maybe(`pod: tolerations: [{key: "gpu", operator: "Exists"}]`),
	)
}

func (g generator) fleet(hooks bool) string {
	return g.container("server") + g.pod() + lines(
		"ports: game: "+g.one(`containerPort: 7777`, `{containerPort: 7777, protocol: "TCPUDP"}`, `portPolicy: "Passthrough"`,
			`{portPolicy: "None", containerPort: 7777}`, `{portPolicy: "Static", containerPort: 7777, hostPort: 9100}`),
		g.maybe(`ports: query: {containerPort: 27015, protocol: "TCP", portPolicy: "Dynamic"}`),
		g.maybe(`containerPorts: metrics: containerPort: 9090`),
		g.maybe("health: {disabled: false, initialDelaySeconds: "+g.one("0", "30")+", periodSeconds: 10}"),
		g.maybe(`sdkServer: {logLevel: "Debug", grpcPort: 9400}`),
		g.maybe(`eviction: safe: `+g.one(`"Always"`, `"OnUpgrade"`, `"Never"`)),
		g.maybe(`serverLabels: mode: "012"`),
		g.maybe(`labels: team: "on"`),
		g.maybe(`annotations: note: `+g.text()),
		g.maybe(`scheduling: "Distributed"`),
		g.maybe("spot: true"),
		g.maybe("trial: false"),
		g.maybe("canary: "+g.image("server")),
		g.maybe(when(hooks, `drain: grace: "90s"`)),
		g.maybe(`strategy: `+g.one(`type: "Recreate"`, `rollingUpdate: maxSurge: "10%"`)),
		g.maybe(`allocationOverflow: labels: draining: "true"`),
		`counters: rooms: capacity: 4`, `lists: players: {capacity: 16, values: []}`,
		g.maybe(`priorities: [{type: "Counter", key: "rooms", order: "Descending"}]`),
		g.one(fmt.Sprintf("replicas: %d", g.IntN(4)), g.autoscaler(), g.autoscaler(), "replicas: 2\n"+g.autoscaler()),
	)
}

func (g generator) policy() string {
	size := g.between(1, 8)
	return g.one(
		fmt.Sprintf("buffer: {bufferSize: %d, minReplicas: %d, maxReplicas: %d}", size, size+g.IntN(3), g.between(20, 500)),
		fmt.Sprintf(`buffer: {bufferSize: "%d%%", minReplicas: %d, maxReplicas: 100}`, g.between(1, 40), size),
		fmt.Sprintf(`counter: {key: "rooms", bufferSize: %d, maxCapacity: 400}`, size),
		fmt.Sprintf(`list: {key: "players", bufferSize: "%d%%", minCapacity: 16, maxCapacity: 1600}`, 5*size),
		`webhook: service: {name: "sizer", path: "scale"}`,
	)
}

func (g generator) autoscaler() string {
	return lines(
		"autoscaler: "+g.policy(),
		g.maybe(`autoscaler: schedules: weekend: {cron: "0 17 * * 5", duration: "55h", `+g.policy()+"}"),
		g.maybe(`autoscaler: sync: fixedInterval: seconds: 10`),
	)
}

func (g generator) service() string {
	hpa := fmt.Sprintf("autoscaler: {minReplicas: %d, maxReplicas: 12, cpuUtilization: 70}", g.between(1, 4))
	return g.container("service") + g.pod() + lines(
		g.one("", `kind: "Rollout"`),
		g.one("", `ports: http: containerPort: 8080`,
			`ports: {http: {containerPort: 8080, port: 80}, grpc: containerPort: 9090}`),
		g.maybe(`readinessProbe: httpGet: {path: "/ready", port: 8080}`),
		g.maybe(`spec: minReadySeconds: 5`),
		g.one("replicas: 2", hpa, "replicas: 3\n"+hpa),
	)
}

func (g generator) region(name string, fleets []string) string {
	fleet := func() string { return fmt.Sprintf("fleets: %q: ", g.one(fleets...)) }
	return lines(
		fmt.Sprintf(`clusters: main: server: "https://%s.example.com"`, name),
		g.maybe(fmt.Sprintf("clusters: next: {\nserver: \"https://next.%s.example.com\"\n%s\n}", name,
			g.one("", `state: "draining"`, "chartOwnsSdkAccount: true", "syncWaves: access: -30",
				fleet()+`env: CLUSTER: "next"`))),
		"timeZone: "+g.one(`"UTC"`, `"Europe/Dublin"`, `"Asia/Tokyo"`),
		fmt.Sprintf("wave: %d", g.IntN(3)),
		g.maybe(`environment: "test"`),
		g.maybe(`operators: ["on call", "no"]`),
		g.maybe(`nodeSelector: pool: "`+name+`"`),
		g.maybe(`syncWindows: [{kind: "deny", schedule: "0 18 * * 5", duration: "6h"}]`),
		g.maybe(fleet()+"env: {MODE: null, REGION: "+g.text()+"}"),
		g.maybe(fleet()+g.image("server")),
		g.maybe(fleet()+"autoscaler: "+g.policy()),
	)
}
