package gen_test

import (
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/gentest"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	euRanked = "eu-west/main Fleet/ranked "
	euLobby  = "eu-west/main Fleet/lobby "
	euCasual = "eu-west/main Fleet/casual "
	wave     = "metadata.annotations.argocd·argoproj·io/sync-wave"
	options  = "metadata.annotations.argocd·argoproj·io/sync-options"
)

type expect = map[string]string

// wantValues adds input to the example, and compares values of the output, by the addresses of valueAt.
func wantValues(t *testing.T, input string, want expect) {
	t.Helper()
	out := gentest.BuildExample(t, input)
	for address, value := range want {
		if got := valueAt(out, address); got != value {
			t.Errorf("%s\n got %s\nwant %s", address, got, value)
		}
	}
}

func TestTemplateHoldsOnlyWhatWasAskedFor(t *testing.T) {
	wantValues(t, `fleets: lobby: {health: {disabled: false, initialDelaySeconds: 0}, env: EMPTY: "", resources: limits: {cpu: 0.5, memory: 1Gi}}`, expect{
		"staging/main Fleet/lobby spec.template": `{"spec":{"container":"server","ports":[{"name":"chat","containerPort":9000,"protocol":"TCP"}],` +
			`"template":{"spec":{"containers":[{"name":"server","image":"registry.example.com/arena/lobby:2.0.1","env":[{"name":"EMPTY"}],` +
			`"resources":{"limits":{"cpu":"500m","memory":"1073741824"},"requests":{"cpu":"100m","memory":"128Mi"}}},` +
			`{"name":"logs","image":"registry.example.com/tools/log-shipper:3.1.0"}],"terminationGracePeriodSeconds":120}}}}`,
		euRanked + "spec.template.spec.container":                                                    "absent",
		euRanked + "POD.containers.0.resources":                                                      `{"limits":{"cpu":"2","memory":"2Gi"},"requests":{"cpu":"500m","memory":"1Gi"}}`,
		euRanked + options:                                                                           `"Prune=false,Delete=false"`,
		euRanked + "metadata.annotations.argocd·argoproj·io/compare-options":                         `"IgnoreExtraneous"`,
		"eu-west/main ServiceAccount/agones-sdk " + options:                                          `"Prune=false,Delete=false"`,
		"eu-west/main RoleBinding/agones-sdk-access subjects.0.namespace":                            `"arena-eu-west"`,
		"eu-west/main PodDisruptionBudget/agones-gameserver-safe-to-evict-false spec.maxUnavailable": `"0%"`,
	})
}

func TestThreeKindsOfLabel(t *testing.T) {
	wantValues(t, `fleets: lobby: {labels: a: "fleet", serverLabels: b: "server", podLabels: c: "pod", annotations: "argocd.argoproj.io/sync-options": "Prune=true,Validate=false"}`, expect{
		euLobby + "metadata.labels":                      `{"a":"fleet"}`,
		euLobby + "spec.template.metadata":               `{"labels":{"b":"server"}}`,
		euLobby + "spec.template.spec.template.metadata": `{"labels":{"c":"pod"}}`,
		euLobby + options:                                `"Prune=false,Delete=false,Validate=false"`,
	})
}

func TestLayers(t *testing.T) {
	wantValues(t, `
fleets: lobby: {args: ["a", "b"], pod: nodeSelector: {pool: "shared", disk: "ssd"}, readinessProbe: {httpGet: port: 80, periodSeconds: 3}}
regions: "us-east": {
	nodeSelector: pool: "us"
	fleets: ranked: env: {NEW: "1", MODE: "us", COUNTRY: null, JOIN_KEY: fieldRef: fieldPath: "metadata.name"}
	fleets: lobby: {args: ["c"], sidecars: logs: null, readinessProbe: tcpSocket: port: 81}
	fleets: casual: autoscaler: buffer: {bufferSize: 2, maxReplicas: 9}
	clusters: green: {
		fleets: ranked: {env: MODE: "green", image: "green:1"}
		fleets: casual: null
		nodeSelector: disk: null
	}
}
images: "us-east": ranked: "pinned:1"`, expect{
		"us-east/blue Fleet/ranked POD.containers.0.env": `[{"name":"MODE","value":"us"},{"name":"LOG_LEVEL","value":"info"},` +
			`{"name":"JOIN_KEY","valueFrom":{"fieldRef":{"fieldPath":"metadata.name"}}},{"name":"NEW","value":"1"}]`,
		"us-east/green Fleet/ranked POD.containers.0.env.0.value":       `"green"`,
		"us-east/green Fleet/ranked POD.containers.0.image":             `"pinned:1"`,
		"staging/main Fleet/ranked POD.containers.0.env.1.value":        `"debug"`,
		"us-east/blue Fleet/lobby POD.containers.0.args":                `["c"]`,
		"us-east/blue Fleet/lobby POD.containers.0.readinessProbe":      `{"tcpSocket":{"port":81},"periodSeconds":3}`,
		"us-east/blue Fleet/lobby POD.containers.1":                     "absent",
		"us-east/blue Fleet/lobby POD.nodeSelector":                     `{"disk":"ssd","pool":"us"}`,
		"us-east/green Fleet/lobby POD.nodeSelector":                    `{"pool":"us"}`,
		"us-east/blue Deployment/queue spec.template.spec.nodeSelector": "absent",
		"us-east/blue FleetAutoscaler/casual spec.policy":               `{"type":"Buffer","buffer":{"bufferSize":2,"maxReplicas":9}}`,
		"us-east/green Fleet/casual kind":                               "absent",
		"staging/main Fleet/casual kind":                                "absent",
	})
}

func TestSchedulesBecomeAChainInTheRegionsZone(t *testing.T) {
	wantValues(t, "", expect{
		"us-east/blue FleetAutoscaler/ranked spec.policy.chain.0.schedule.activePeriod": `{"timezone":"America/New_York","startCron":"0 17 * * 5","duration":"55h"}`,
		"us-east/blue FleetAutoscaler/ranked spec.policy.chain.0.schedule.between":      `{"start":"2020-01-01T00:00:00Z","end":"2200-01-01T00:00:00Z"}`,
		"eu-west/main FleetAutoscaler/ranked spec.policy.chain.1":                       `{"id":"fallback","type":"Buffer","buffer":{"bufferSize":10,"minReplicas":10,"maxReplicas":36}}`,
		"staging/main FleetAutoscaler/ranked spec.policy.type":                          `"Buffer"`,
	})
}

func TestRolloutStepIsAQuarterOfTheReadyServers(t *testing.T) {
	const (
		quarter = `{"maxUnavailable":"25%","maxSurge":"25%"}`
		share   = `autoscaler: buffer: {bufferSize: "20%", minReplicas: 1, maxReplicas: 400}`
		forty   = `autoscaler: buffer: {bufferSize: 40, maxReplicas: 400}`
		night   = `, autoscaler: schedules: night: {cron: "0 1 * * *", duration: "6h", timeZone: "UTC",
			buffer: {bufferSize: 8, maxReplicas: 400}}`
		counter = `counters: c: capacity: 10, autoscaler: counter: {key: "c", bufferSize: 80, maxCapacity: 900}`
		// Here a percentage is a share of the whole fleet.
		oldAgones = `regions: "eu-west": {versions: agones: "1.58", featureGates: RollingUpdateFix: false}`
	)
	for _, c := range []struct{ fleet, more, want string }{
		{``, ``, quarter},
		{share, ``, quarter},
		{`autoscaler: webhook: url: "http://sizer.example.com/scale"`, ``, quarter},
		{`autoscaler: buffer: {bufferSize: 2, maxReplicas: 400}`, ``, `{"maxUnavailable":1,"maxSurge":1}`},
		{forty, ``, `{"maxUnavailable":10,"maxSurge":10}`},
		{forty + night, ``, `{"maxUnavailable":2,"maxSurge":2}`},
		{counter, ``, `{"maxUnavailable":2,"maxSurge":2}`},
		{`strategy: rollingUpdate: maxSurge: 3`, ``, `{"maxUnavailable":1,"maxSurge":3}`},
		{`strategy: type: "Recreate"`, ``, "absent"},
		{``, oldAgones, `{"maxUnavailable":1,"maxSurge":"25%"}`},
		{share, oldAgones, `{"maxUnavailable":"5%","maxSurge":"5%"}`},
	} {
		wantValues(t, "fleets: lobby: {"+c.fleet+"}\n"+c.more, expect{euLobby + "spec.strategy.rollingUpdate": c.want})
	}
}

func TestSpot(t *testing.T) {
	wantValues(t, `regions: "us-east": spotPool: {taint: {key: "cheap", value: "yes"}, nodeLabels: capacity: "spot"}`, expect{
		euCasual + "POD.tolerations": `[{"key":"game-workload","operator":"Equal","value":"spot","effect":"NoSchedule"}]`,
		euCasual + "POD.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.preference":                                       `{"matchExpressions":[{"key":"game-workload","operator":"In","values":["spot"]}]}`,
		euCasual + "spec.template.spec.eviction":                                                                                                  "absent",
		"us-east/blue Fleet/casual POD.tolerations.0.key":                                                                                         `"cheap"`,
		"us-east/blue Fleet/casual POD.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.preference.matchExpressions.0.key": `"capacity"`,
		euRanked + "POD.tolerations": "absent",
	})
}

func TestDraining(t *testing.T) {
	wantValues(t, `
fleets: ranked: {replicas: 5, canary: image: "next:1"}
regions: "us-east": clusters: blue: state: "draining"
regions: "eu-west": fleets: ranked: canary: state: "draining"`, expect{
		"us-east/blue Fleet/ranked spec.replicas":                                       "0",
		"us-east/blue Fleet/ranked-canary spec.replicas":                                "0",
		"us-east/blue FleetAutoscaler/ranked kind":                                      "absent",
		"us-east/blue Fleet/ranked-trial kind":                                          "absent",
		"us-east/blue Deployment/queue spec.replicas":                                   "2",
		"us-east/green Fleet/ranked spec.replicas":                                      "5",
		"us-east/green Fleet/ranked-canary spec.replicas":                               "1",
		"us-east/green Fleet/ranked-canary POD.containers.0.image":                      `"next:1"`,
		"us-east/green FleetAutoscaler/ranked-canary kind":                              "absent",
		"eu-west/main Fleet/ranked-canary spec.replicas":                                "0",
		euRanked + "spec.replicas":                                                      "5",
		"argo ApplicationSet/arena spec.generators.0.list.elements.2.ignoreDifferences": "[]",
	})
}

// Kustomize gives this kind a namespace, as it does any kind that it does not know.
const diskClass = `objects: fast: {apiVersion: "storage.k8s.io/v1", kind: "VolumeAttributesClass", driverName: "disk.example.com", parameters: iops: "500"}`

func TestAProjectMayHoldANewerClusterScopedKind(t *testing.T) {
	wantValues(t, diskClass, expect{
		"argo AppProject/arena-eu-west spec.clusterResourceWhitelist.1": `{"group":"storage.k8s.io","kind":"VolumeAttributesClass","name":"fast"}`,
	})
}

func TestServicesSecretsAndWaves(t *testing.T) {
	wantValues(t, `
services: queue: {secretMounts: "join-keys": {mountPath: "/keys", keys: ["current"]}, ports: grpc: port: 80}
fleets: lobby: {syncWave: 0, pod: volumes: [{name: "w", persistentVolumeClaim: claimName: "world"}]}
objects: motd: {apiVersion: "v1", kind: "ConfigMap", data: {a: "no", b: "x"}}
objects: world: {apiVersion: "v1", kind: "PersistentVolumeClaim", spec: {accessModes: ["ReadWriteOnce"], resources: requests: storage: "1Gi"}}
objects: urgent: {apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", value: 10}
objects: ns: {apiVersion: "v1", kind: "Namespace"}
regions: "eu-west": {objects: motd: data: b: null, syncWaves: services: -5}`, expect{
		"eu-west/main Rollout/matchmaker spec.replicas":                                                      "absent",
		"eu-west/main Rollout/matchmaker spec.strategy.canary.steps.0":                                       `{"setWeight":20}`,
		"eu-west/main HorizontalPodAutoscaler/matchmaker spec.scaleTargetRef":                                `{"kind":"Rollout","name":"matchmaker","apiVersion":"argoproj.io/v1alpha1"}`,
		"eu-west/main HorizontalPodAutoscaler/matchmaker spec.behavior.scaleDown.stabilizationWindowSeconds": "300",
		"us-east/blue HorizontalPodAutoscaler/matchmaker spec.minReplicas":                                   "4",
		"eu-west/main Service/queue spec":                                                                    `{"ports":[{"name":"grpc","port":80,"targetPort":9090}],"selector":{"app.kubernetes.io/name":"queue"}}`,
		"eu-west/main Deployment/queue spec.template.spec.volumes":                                           `[{"name":"join-keys-secret","secret":{"secretName":"join-keys","items":[{"key":"current","path":"current"}]}}]`,
		"eu-west/main ExternalSecret/join-keys spec.data":                                                    `[{"secretKey":"current","remoteRef":{"key":"arena/join-keys","property":"current"}}]`,
		"eu-west/main ConfigMap/motd data":                                                                   `{"a":"no"}`,
		"eu-west/main ExternalSecret/join-keys " + wave:                                                      `"-20"`,
		"eu-west/main ConfigMap/motd " + wave:                                                                `"-20"`,
		"eu-west/main Deployment/queue " + wave:                                                              `"-5"`,
		"staging/main Deployment/queue " + wave:                                                              `"-10"`,
		"eu-west/main PersistentVolumeClaim/world " + wave:                                                   `"0"`,
		"eu-west/main FleetAutoscaler/ranked " + wave:                                                        `"-20"`,
		"eu-west/main Namespace/arena-eu-west " + options:                                                    `"Prune=false,Delete=false"`,
		"argo AppProject/arena-eu-west spec.clusterResourceWhitelist":                                        `[{"group":"","kind":"Namespace","name":"arena-eu-west"},{"group":"scheduling.k8s.io","kind":"PriorityClass","name":"urgent"}]`,
		"argo AppProject/arena-eu-west spec.namespaceResourceWhitelist.0":                                    `{"group":"","kind":"ConfigMap"}`,
	})
}

// valueAt returns, as JSON, what is at "region/cluster Kind/name dotted.path" in the output, or "absent".
func valueAt(out *gen.Output, address string) string {
	parts := append(strings.Fields(address), "")
	objects := out.Argo
	if i := slices.IndexFunc(out.Targets, func(t manifest.Target) bool { return t.Region+"/"+t.Cluster == parts[0] }); i >= 0 {
		objects = out.Targets[i].Objects
	}
	for _, o := range objects {
		path := tree.ParsePath(strings.NewReplacer("POD", "spec.template.spec.template.spec").Replace(parts[2]))
		for i := range path {
			path[i] = strings.ReplaceAll(path[i], "·", ".")
		}
		if n := o.Node.Get(path...); o.String() == parts[1] && n != nil {
			return string(n.JSON())
		}
	}
	return "absent"
}
