package gen_test

import "strings"

// mistake is text added to the example, and the one finding that it must give.
type mistake struct {
	file, text string
	// want is "file:line rule path", and says is part of the message or the remedy.
	want, says string
}

func inNewFile(text, want, says string) mistake { return mistake{"z.cue", text, "z.cue:" + want, says} }

func mistakes() []mistake {
	const newRegion = `regions: x: {clusters: a: server: "https://x", timeZone: "UTC"}` + "\n"
	return []mistake{
		// Syntax and files.
		inNewFile(`regions: eu-north: {}`, "2 input-syntax ", "quotes"),
		inNewFile(`fleets: lobby: env: A: “b”`, "2 input-syntax ", "typographic"),
		{"images.yaml", "  bad\n indent: [", "images.yaml:5 input-syntax ", "expected"},
		{"more.json", "{\n\"images\": }", "more.json:2 input-syntax ", ""},
		{"eu/more.yaml", "images: {}", "eu/more.yaml:1 input-unread ", "subfolder"},
		{"_more.cue", "fleets: {}", "_more.cue:1 input-unread ", "starts with _"},
		// The project's own CUE.
		inNewFile(`fleets: lobby: replicas: 3`, "2 input-evaluation fleets.lobby.replicas", "regions/fleets.cue:40"),
		inNewFile(`_server: image: "registry.example.com/other:1"`, "2 input-evaluation _server.image", "does not override"),
		inNewFile(`regions: [string]: wave: 7`, "2 input-evaluation regions.eu-west.wave", "conflicting"),
		inNewFile(`fleets: lobby: args: [_sever.image]`, "2 input-evaluation fleets.lobby.args", `did you mean "_server"?`),
		inNewFile(`fleets: lobby: args: [_server.imag]`, "2 input-evaluation fleets.lobby.args[0]", "undefined field"),
		inNewFile(`fleets: lobby: scheduling: string`, "2 input-evaluation fleets.lobby.scheduling", "concrete"),
		inNewFile(`fleets: lobby: pod: {a: pod}`, "2 input-evaluation fleets.lobby.pod.a", "cycle"),
		inNewFile("import \"example.com/x\"\nfleets: x.y", "2 input-evaluation ", "import"),
		{"z.cue", `regions: [string]: wave: <2`, "us-east.cue:8 input-evaluation regions.us-east.wave", "regions/z.cue:2"},
		{"z.cue", `regions: [string]: environment?: "prod" | "qa"`, "staging.cue:5 input-evaluation regions.staging.environment", `use one of: "prod", "qa"`},
		inNewFile(`fleets: lobby: pod: `+strings.Repeat("a: ", 200)+"1", "2 input-depth fleets.lobby.pod.a", "--max-depth"),
		inNewFile(`regions: staging: _nodeSelector: pool: "a"`, "2 hidden-field _nodeSelector", "underscore"),
		// One definition against the schema.
		inNewFile(`fleet: x: 1`, "2 input-field fleet", `did you mean "fleets"?`),
		inNewFile(`fleets: ranked: helth: disabled: true`, "2 input-field fleets.ranked.helth", `did you mean "health"?`),
		inNewFile(`_server: helth: disabled: true`, "2 input-field fleets.casual.helth", `did you mean "health"?`),
		inNewFile(`regions: [string]: timezone: "UTC"`, "2 input-field regions.eu-west.timezone", `did you mean "timeZone"?`),
		inNewFile(`fleets: lobby: tolerations: []`, "2 input-field fleets.lobby.tolerations", "pod: tolerations"),
		inNewFile(`fleets: casual: autoscaler: maxReplicas: 3`, "2 input-field fleets.casual.autoscaler.maxReplicas", "buffer: maxReplicas"),
		inNewFile(`regions: x: cluster: a: server: "https://x"`, "2 input-field regions.x.cluster", `did you mean "clusters"?`),
		inNewFile(`regions: staging: appProject: sourceRepos: ["*"]`, "2 input-field regions.staging.appProject.sourceRepos", "project.git.url"),
		inNewFile(`secrets: x: stringData: a: "b"`, "2 input-field secrets.x.stringData", "plain Secret"),
		inNewFile(`regions: "eu-wset": wave: 3`, "2 input-required regions.eu-wset.clusters", `did you mean "eu-west"?`),
		inNewFile(`fleets: lobby: scheduling: "packed"`, "2 input-value fleets.lobby.scheduling", `did you mean "Packed"?`),
		inNewFile(`fleets: lobby: eviction: safe: true`, "2 input-value fleets.lobby.eviction.safe", "Never, OnUpgrade, Always"),
		inNewFile(`fleets: casual: env: N: 3`, "2 input-value fleets.casual.env.N", "quote it"),
		inNewFile(`regions: staging: versions: agones: 1.59`, "2 input-value regions.staging.versions.agones", "quote it"),
		inNewFile(`fleets: lobby: ports: b: containerPort: "80"`, "2 input-value fleets.lobby.ports.b.containerPort", "remove the quotes"),
		inNewFile(`fleets: lobby: env: [{name: "a"}]`, "2 input-value fleets.lobby.env", "key the entries"),
		inNewFile(`fleets: Big_One: image: "a:1"`, "2 input-value fleets.Big_One", "lowercase"),
		inNewFile(`fleets: lobby: sidecars: a: image: "registry.example.com:5000/nginx"`, "2 input-value fleets.lobby.sidecars.a.image", "allowUnpinnedImages"),
		inNewFile(`images: "eu-west": lobby: "nginx:latest"`, "2 input-value images.eu-west.lobby", "not pinned"),
		inNewFile(`fleets: lobby: autoscaler: buffer: {bufferSize: 1, minReplicas: 5, maxReplicas: 3}`, "2 input-value fleets.lobby.autoscaler.buffer.maxReplicas", "minReplicas (5)"),
		inNewFile(`fleets: lobby: autoscaler: {buffer: {}, list: {}}`, "2 input-value fleets.lobby.autoscaler.list", "one policy"),
		inNewFile(`fleets: lobby: drain: grace: "1d"`, "2 input-value fleets.lobby.drain.grace", "no d"),
		inNewFile(`services: queue: spot: true`, "2 input-value services.queue.spot", "cannot run on spot"),
		inNewFile(`objects: s: {apiVersion: "v1", kind: "Secret"}`, "2 input-value objects.s.kind", "plain Secret"),
		inNewFile(`regions: x: {clusters: a: server: "https://*.example.com", timeZone: "UTC"}`, "2 input-value regions.x.clusters.a.server", "wildcard"),
		inNewFile(`regions: staging: namespace: "*"`, "2 input-value regions.staging.namespace", "wildcard"),
		inNewFile(`regions: staging: appProject: clusterResourceWhitelist: [{kind: "*"}]`, "2 input-value regions.staging.appProject.clusterResourceWhitelist[0].kind", "wildcard"),
		inNewFile(newRegion+`regions: x: operators: ["a, role:admin"]`, "3 input-value regions.x.operators[0]", "CSV"),
		inNewFile(newRegion+`regions: x: operators: ["a\ng"]`, "3 input-value regions.x.operators[0]", "CSV"),
		{"images.yaml", "    lobby: 1.10", "images.yaml:5 input-value images.staging.lobby", "quote it"},
		{"z.yaml", `objects: {a: {apiVersion: v1, kind: ConfigMap, data: {k: "a\x85b"}}}`, "z.yaml:1 input-value objects.a.data.k", "Kustomize"},
		{"images.yaml", "    lobby:", "images.yaml:5 input-value images.staging.lobby", "give a value"},
		// A region's own file.
		{"eu-west.cue", `fleets: ranked: spot: true`, "eu-west.cue:12 region-file fleets", "outside it"},
		{"eu-west.cue", `_server: env: A: "b"`, "eu-west.cue:12 region-file _server", "outside it"},
		{"eu-west.cue", `regions: [string]: trial: false`, "eu-west.cue:12 region-file regions.*", "outside it"},
		{"eu-west.cue", `for r in ["staging"] {regions: (r): trial: false}`, "eu-west.cue:12 region-file regions.staging.trial", "outside it"},
		{"staging.yaml", `regions: {us-east: {trial: false}}`, "staging.yaml:1 region-file regions.us-east", "outside it"},
		// Names of things that do not exist.
		inNewFile(`regions: "eu-west": fleets: rankd: replicas: 3`, "2 unknown-name regions.eu-west.fleets.rankd", `did you mean "ranked"?`),
		inNewFile(`regions: "eu-west": fleets: rankd: image: "a:1"`, "2 unknown-name regions.eu-west.fleets.rankd", `did you mean "ranked"?`),
		inNewFile(`environments: unused: services: qeue: null`, "2 unknown-name environments.unused.services.qeue", `did you mean "queue"?`),
		inNewFile(`regions: "eu-west": fleets: ranked: env: LOG_LEVL: null`, "2 unknown-name regions.eu-west.fleets.ranked.env.LOG_LEVL", `did you mean "LOG_LEVEL"?`),
		inNewFile(`regions: "eu-west": environment: "stagin"`, "2 unknown-name regions.eu-west.environment", `did you mean "staging"?`),
		{"images.yaml", "    rankd: a:1", "images.yaml:5 unknown-name images.staging.rankd", `did you mean "ranked"?`},
		{"images.yaml", "  eu-wst:\n    ranked: a:1", "images.yaml:5 unknown-name images.eu-wst", `did you mean "eu-west"?`},
		// What shows only after merging.
		inNewFile(`fleets: z: replicas: 1`, "2 incomplete fleets.z.image", "images.yaml"),
		inNewFile(`regions: "eu-west": fleets: lobby: image: null`, "2 incomplete regions.eu-west.fleets.lobby.image", "removes it"),
		inNewFile(`regions: "eu-west": fleets: lobby: sidecars: log: args: []`, "2 incomplete regions.eu-west.fleets.lobby.sidecars.log.image", `did you mean "logs"?`),
		inNewFile(`fleets: lobby: autoscaler: {}`, "2 incomplete fleets.lobby.autoscaler", "no policy"),
		inNewFile(`services: queue: pod: hostNetwrk: true`, "2 pass-through services.queue.pod.hostNetwrk", `did you mean "hostNetwork"?`),
		inNewFile(`services: queue: strategy: canary: {}`, "2 pass-through services.queue.strategy.canary", "unknown field"),
		inNewFile(`regions: "us-east": fleets: ranked: autoscaler: buffer: maxReplicas: 5`, "2 autoscaler-bounds regions.us-east.fleets.ranked.autoscaler.buffer.maxReplicas", ""),
		inNewFile(`regions: "eu-west": fleets: ranked: resources: limits: memory: "512Mi"`, "2 resources regions.eu-west.fleets.ranked.resources.limits.memory", ""),
		inNewFile(`regions: "eu-west": fleets: ranked: autoscaler: schedules: weekend: cron: "0 17 * * 7"`, "2 autoscaler-schedule regions.eu-west.fleets.ranked.autoscaler.schedules.weekend.cron", ""),
		inNewFile(`fleets: ranked: env: X: secretKeyRef: {name: "join-keys", key: "currnet"}`, "2 unknown-key fleets.ranked.env.X.secretKeyRef.key", `did you mean "current"?`),
		inNewFile(`fleets: lobby: secretMounts: "join-keys": {mountPath: "/k", keys: ["nope"]}`, "2 unknown-key fleets.lobby.secretMounts.join-keys.keys[0]", ""),
		inNewFile(`fleets: lobby: ports: b: protocol: "TCP"`, "2 port-policy fleets.lobby.ports.b.containerPort", ""),
		inNewFile(`regions: "us-east": fleets: casual: autoscaler: counter: null`, "2 incomplete regions.us-east.fleets.casual.autoscaler.counter", "no policy"),
		inNewFile(`objects: c: {apiVersion: "v1", kind: ""}`, "2 incomplete objects.c.kind", "empty"),
		inNewFile(`secrets: x: external: {store: "s", keys: a: key: ""}`, "2 incomplete secrets.x.external.keys.a.key", "empty"),
		inNewFile(`secrets: x: external: {store: "s", keys: {}}`, "2 incomplete secrets.x.external.keys", ""),
		inNewFile(`secrets: x: sealed: encryptedData: "a.b": "hunter2!"`, "2 sealed-value secrets.x.sealed.encryptedData.a.b", "kubeseal"),
		inNewFile(`fleets: lobby: serverMetadata: finalizers: ["a b"]`, "2 invalid-value fleets.lobby.serverMetadata.finalizers[0]", ""),
		inNewFile(`fleets: lobby: trialDeadline: "1000000h"`, "2 invalid-value fleets.lobby.trialDeadline", "at most"),
		// A cluster's fact that is wrong does not also fail what needs it.
		inNewFile(`regions: staging: {portRanges: x: {minPort: 9000, maxPort: 70000}, fleets: ranked: ports: game: range: "x"}`, "2 input-value regions.staging.portRanges.x.maxPort", "not a port"),
		inNewFile(`regions: staging: {featureGates: PlayerTracking: "true", fleets: lobby: players: initialCapacity: 8}`, "2 input-value regions.staging.featureGates.PlayerTracking", "quotes"),
		inNewFile(`regions: staging: {featureGates: PlayerTraking: true, fleets: lobby: players: initialCapacity: 8}`, "2 invalid-platform regions.staging.featureGates.PlayerTraking", `did you mean "PlayerTracking"?`),
		// The project as a whole.
		inNewFile(`regions: x: {clusters: a: server: "https://x", timeZone: "Europe/Dublinn", syncWindows: [{kind: "deny", schedule: "0 1 * * *", duration: "1h"}]}`, "2 region-time-zone regions.x.timeZone", "IANA"),
		inNewFile(`regions: x: {clusters: a: server: "https://EU-west.k8s.example.com:443/", namespace: "arena-eu-west", timeZone: "UTC"}`, "2 shared-destination regions.x.clusters.a.server", "eu-west/main"),
		inNewFile(newRegion+`regions: x: appProject: name: "arena-staging"`, "3 name-clash regions.x.appProject.name", "staging"),
		inNewFile(`services: lobby: {image: "a:1", replicas: 1}`, "2 name-clash services.lobby", "both a fleet and a service"),
		inNewFile(`regions: `+strings.Repeat("x", 60)+`: {clusters: a: server: "https://x", timeZone: "UTC"}`, "2 namespace-name regions."+strings.Repeat("x", 60), "63"),
		inNewFile(`project: syncWaves: {fleets: -19, services: -20}`, "2 wave-order project.syncWaves.fleets", "trial"),
		inNewFile(`services: queue: syncWave: 5`, "2 wave-after-fleet services.queue.syncWave", "last wave"),
		inNewFile(`fleets: lobby: drain: grace: "2m"`, "2 hook-image fleets.lobby.drain", "docker build"),
		inNewFile(`regions: "us-east": fleets: ranked: autoscaler: buffer: {bufferSize: 30, minReplicas: 30}`, "2 oversized-buffer regions.us-east.fleets.ranked.autoscaler.buffer.bufferSize", "half"),
		{"z.cue", `regions: x: clusters: a: server: "https://x"`, "fleets.cue:23 schedule-in-utc fleets.ranked.autoscaler.schedules.weekend.cron", "timeZone"},
		inNewFile(`objects: c: {apiVersion: "v1", kind: "ConfigMap", metadata: namespace: "other"}`, "2 object-namespace objects.c.metadata.namespace", "leave the namespace out"),
		inNewFile(`fleets: [string]: verify: minReady: 1`, "2 hook-image fleets.casual.verify", "hookImage"),
		inNewFile(`project: hookImage: "f:1", fleets: lobby: verify: minReady: 9`, "2 verify-check fleets.lobby.verify.minReady", "no more than"),
		inNewFile(`project: argocd: syncTimeout: "30s"`, "2 sync-timeout project.argocd.syncTimeout", ""),
		inNewFile(`regions: staging: installAgones: values: gameservers: namespaces: ["a"]`, "2 install-agones regions.staging.installAgones.values.gameservers.namespaces", ""),
		{"z.cue", `regions: staging: {state: "draining", argocd: prune: false}`, "fleets.cue:19 drain-without-prune fleets.ranked.autoscaler", "by hand"},
		inNewFile(`project: hookImage: "fleetgen"`, "2 input-value project.hookImage", "not pinned"),
		inNewFile(`services: matchmaker: strategy: canary: steps: [{pause: {}}]`, "2 endless-pause services.matchmaker.strategy.canary.steps[0]", "duration"),
		inNewFile(`fleets: ranked: env: X: secretKeyRef: {name: "join-kyes", key: "current"}`, "2 undefined-reference fleets.ranked.env.X.secretKeyRef.name", `did you mean "join-keys"?`),
		inNewFile(`project: argocd: ignoreDifferences: [{kind: "Service", jqPathExpressions: ["spec.ports"]}]`, "2 ignore-expression project.argocd.ignoreDifferences[0].jqPathExpressions[0]", "jq"),
		inNewFile(`project: crds: "nowhere"`, "2 crd-folder project.crds", "nowhere"),
		inNewFile(`project: waivers: [{rule: "oversized-bufer", region: "staging", reason: "x"}]`, "2 waiver project.waivers[0].rule", `did you mean "oversized-buffer"?`),
		inNewFile(`project: waivers: [{rule: "oversized-buffer", region: "staging", reason: "x"}]`, "2 waiver-unused project.waivers[0].rule", "remove"),
		inNewFile(`project: waivers: [{rule: "oversized-buffer", reason: "x"}]`, "2 input-value project.waivers[0].rule", "a region or an object"),
	}
}
