package check

// agonesCases adds to testdata/admission what depends on versions, gates and products, or is not shown there.
func agonesCases() []ruleCase {
	const wasm = "type: Wasm, wasm: {from: {url: {url: 'http://a/m.wasm'}}}"
	autopilotOrNot := given("platform: {cloudProduct: «gke-autopilot¦generic»}")
	return []ruleCase{
		{"unsupported-version", "agones", onAgones("«1.48¦1.49.1»")},
		{"unsupported-version", "kubernetes", given("platform: {versions: {agones: '1.54', kubernetes: '«1.34¦1.33.2»'}}")},
		{"invalid-platform", "agones", onAgones("«latest¦v1.60.0»")},
		{"invalid-platform", "WasmAutoscaler", given("platform: {versions: {agones: '«1.51¦1.52»'}, featureGates: {WasmAutoscaler: true}}")},
		{"invalid-platform", "PortRanges", given("platform: {versions: {agones: '«1.59¦1.58»'}, featureGates: {PortRanges: false}}")},
		{"invalid-platform", "cloudProduct", given("platform: {cloudProduct: «autopilot¦generic»}")},
		{"invalid-platform", "b", given("platform: {portRanges: {a: {minPort: 1, maxPort: 9}, b: {minPort: «9¦10», maxPort: 20}}}")},

		{"unknown-kind", "kind", doc("agones.dev/v1", "«Flet¦Fleet»", "f", "spec: {template: {spec: {template: {"+podSpec("", "")+"}}}}")},
		{"duplicate-key", "replicas", fleetDoc("replicas: 1«, replicas: 2¦»", "", "", "")},
		{"unknown-field", "Replicas", fleetDoc("«R¦r»eplicas: 1", "", "", "")},
		{"wrong-type", "args[1]", fleetDoc("", "", "", "args: [a, «null¦b»]")},
		{"invalid-value", "pool", fleetDoc("", "", "nodeSelector: {pool: '«${POOL}¦a»'}", "")},
		{"field-too-new", "hostnameOverride", onAgones("«1.56¦1.57»") + fleetDoc("", "", "hostnameOverride: a", "")},

		{"feature-gate", "players", given("platform: {featureGates: {PlayerTracking: «false¦true»}}") + fleetDoc("", "players: {}", "", "")},
		{"feature-gate", "counters", given("platform: {featureGates: {CountsAndLists: «false¦true»}}") + fleetDoc("", "counters: {a: {}}", "", "")},
		{"feature-gate", "portPolicy", given("platform: {featureGates: {PortPolicyNone: «false¦true»}}") + portsDoc("{portPolicy: None, containerPort: 1}", "")},
		{"feature-gate", "schedule", onAgones("«1.50¦1.51»") + scheduleDoc("2099-01-01", "")},
		{"feature-gate", "wasm", given("platform: {featureGates: {WasmAutoscaler: «false¦true»}}") + policyDoc(wasm)},
		{"feature-gate", "wasm", given("platform: {versions: {agones: '«1.52¦1.53»'}, featureGates: {WasmAutoscaler: true}}") + policyDoc(wasm)},
		{"feature-gate", "container", onAgones("«1.56¦1.57»") +
			portsDoc("{container: s, containerPort: 1}", "initContainers: [{name: s, image: 's:1', restartPolicy: Always}]")},
		{"autopilot", "scheduling", autopilotOrNot + fleetDoc("scheduling: Distributed", "", "", "")},
		{"autopilot", "portPolicy", autopilotOrNot + portsDoc("{portPolicy: Static, containerPort: 1, hostPort: 1}", "")},
		{"autopilot", "range", autopilotOrNot + portsDoc("{range: voice, containerPort: 1}", "")},
		{"feature-gate", "safe", given("platform: {cloudProduct: gke-autopilot, featureGates: {GKEAutopilotExtendedDurationPods: «false¦true»}}") +
			fleetDoc("", "eviction: {safe: OnUpgrade}", "", "")},

		{"game-container", "container", fleetDoc("", "container: other", "", "stdin: true«}, {name: b, image: 'b:1'¦»")},
		{"sdk-conflict", "name", fleetDoc("", "", "volumes: [{name: empty}]«¦, serviceAccountName: own»", "")},
		{"sdk-conflict", "mountPath", fleetDoc("", "", "volumes: [{name: t}]", "volumeMounts: [{name: t, mountPath: «"+tokenPath+"¦/t»}]")},
		{"sdk-conflict", "automountServiceAccountToken", fleetDoc("", "", "automountServiceAccountToken: «false¦true»", "")},
		{"sdk-conflict", "grpcPort", fleetDoc("", "sdkServer: {grpcPort: «9358¦9359»}", "", "")},
		{"dev-address", "hostPort", doc("agones.dev/v1", "GameServer", "g, annotations: {agones.dev/dev-address: 192.0.2.1}",
			"spec: {ports: [{portPolicy: Static«¦, hostPort: 7»}], template: {"+podSpec("", "")+"}}")},
		{"over-capacity", "count", fleetDoc("", "counters: {a: {count: «1001¦1000»}}", "", "")},
		{"eviction-ignored", "safe-to-evict", doc("agones.dev/v1", "GameServer", "g",
			"spec: {eviction: {safe: «Never¦Always»}, template: {metadata: {annotations: {"+autoscalerEvict+": 'true'}}, "+podSpec("", "")+"}}")},

		{"port-policy", "protocol", portsDoc("{portPolicy: «None¦Dynamic», protocol: TCPUDP, containerPort: 1}", "")},
		{"port-policy", "hostPort", portsDoc("{portPolicy: «Dynamic¦None», containerPort: 1, hostPort: 1}", "")},
		{"port-container", "container", portsDoc("{container: «gaem¦game», containerPort: 1}", "")},
		{"port-range", "range", given("platform: {portRanges: {voice: {minPort: 1, maxPort: 9}}}") + portsDoc("{range: «vioce¦voice», containerPort: 1}", "")},
		{"host-port", "ports[1].hostPort", portsDoc("{portPolicy: Static, containerPort: 1, hostPort: 7}, "+
			"{portPolicy: Static, containerPort: 2, hostPort: 7, protocol: «TCPUDP¦TCP»}", "")},
		{"host-port", "hostNetwork", portsDoc("{«containerPort: 1¦portPolicy: Passthrough»}", "hostNetwork: true")},
		{"sdk-port", "containerPort", portsDoc("{containerPort: 8080, protocol: «TCP¦UDP»}", "")},
		{"port-name-repeated", "name", portsDoc("{name: a, containerPort: 1}, {name: «a¦b», containerPort: 2}", "")},

		{"fleet-strategy", "maxSurge", fleetDoc("strategy: {rollingUpdate: {maxSurge: «-1¦100»}}", "", "", "")},
		{"priority-key", "key", fleetDoc("priorities: [{type: «List¦Counter», key: a}]", "counters: {a: {}}", "", "")},
		{"bare-quantity", "sizeLimit", fleetDoc("", "", "volumes: [{name: v, emptyDir: {sizeLimit: «1000000¦1M»}}]", "")},
		{"rewritten-value", "memory", fleetDoc("", "", "", "resources: {limits: {memory: «1024Mi¦1Gi»}}")},
		{"rewritten-value", "value", fleetDoc("", "", "", "env: [{name: A«, value: ''¦»}]")},

		{"autoscaler-policy", "chain[1].id", policyDoc("type: Chain, chain: [{type: Webhook, webhook: {url: 'http://a'}}, {«¦id: b, »" + buffer + "}]")},
		{"autoscaler-bounds", "minReplicas", policyDoc("type: Buffer, buffer: {bufferSize: 2, minReplicas: «9¦8», maxReplicas: 8}")},
		{"autoscaler-bounds", "key", policyDoc("type: List, list: {key: «''¦a», bufferSize: 2, maxCapacity: 8}")},
		{"autoscaler-endpoint", "url", policyDoc("type: Webhook, webhook: {url: '«¦http://»scaler:8000/scale'}")},
		{"autoscaler-endpoint", "url", onAgones("«1.53¦1.54»") + policyDoc("type: Webhook, webhook: {url: 'https://a'}")},
		{"missing-field", "name", policyDoc("type: Webhook, webhook: {service: {namespace: a«¦, name: b»}}")},
		{"invalid-value", "seconds", policyDoc(buffer + "}, sync: {fixedInterval: {seconds: «-1¦0»}")},
		{"autoscaler-schedule", "timezone", scheduleDoc("2099-01-01", "timezone: «Mars/Base¦Asia/Tokyo»")},
		{"autoscaler-schedule", "startCron", scheduleDoc("2099-01-01", "startCron: '0 0 * * «7¦0»'")},
		{"autoscaler-schedule", "startCron", scheduleDoc("2099-01-01", "startCron: '«CRON_TZ=UTC ¦»0 0 * * 0'")},
		{"autoscaler-schedule", "startCron", scheduleDoc("2099-01-01", "startCron: '0 0 «30¦29» 2 *'")},
		{"schedule-ending", "end", scheduleDoc("2030-«01¦02»-15", "")},
		{"chain-order", "chain[1]", policyDoc("type: Chain, chain: [{id: a, «" + buffer + "¦type: Webhook, webhook: {url: 'http://a'}»}, {id: b, " + buffer + "}]")},
	}
}
