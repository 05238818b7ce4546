package check

import "strings"

func betweenCases() []ruleCase {
	const rbac = "rbac.authorization.k8s.io/v1"
	readsKey := podDoc("", "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]")
	external := func(spec string) string {
		return doc("external-secrets.io/v1", "ExternalSecret", "e", "spec: {secretStoreRef: {name: v}, "+spec+"}")
	}
	namespace := func(level string) string {
		return doc("v1", "Namespace", "default, labels: {"+enforceLabel+": "+level+"}", "spec: {}")
	}
	crd := func(schema string) string {
		return doc("apiextensions.k8s.io/v1", "CustomResourceDefinition", "ms.a.example", "spec: {group: a.example, scope: Namespaced, "+
			"names: {kind: M, plural: ms}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: "+schema+"}}]}")
	}
	custom := func(spec string) string {
		return crd("{type: object, properties: {spec: {type: object, required: [low], x-kubernetes-validations: [{rule: self.low <= self.high}], "+
			"properties: {low: {type: integer, minimum: 1}, high: {type: integer, default: 5}, "+
			"tags: {type: object, additionalProperties: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}}}") +
			doc("a.example/v1", "M", "m", "spec: {"+spec+"}")
	}
	const cpu = ", metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]"
	counterPolicy := policyDoc("type: Counter, counter: {key: a, bufferSize: 8, maxCapacity: 400}")
	return []ruleCase{
		{"invalid-crd", "versions[0]", crd("{type: object, properties: {spec: {«¦type: object»}}}")},
		{"unknown-field", "spec.hihg", custom("low: 1, «hihg¦high»: 2")},
		{"missing-field", "spec.low", custom("high: 2«¦, low: 1»")},
		{"wrong-type", "spec.low", custom("low: «a¦1»")},
		{"invalid-value", "spec.low", custom("low: «0¦1»")},
		{"invalid-value", "spec", custom("low: «6¦5»")},
		{"invalid-value", "a.b[1]", custom("low: 1, tags: {a.b: [x, «x¦z»]}")},

		{"duplicate-object", "name", podDoc("", "") + doc("v1", "Pod", "p, namespace: «default¦other»", podSpec("", ""))},
		{"undefined-reference", "fleetName", policyDoc(buffer) + "«¦" + fleetDoc("", "", "", "") + "»"},
		{"undefined-reference", "name", podDoc("", "envFrom: [{configMapRef: {name: c, optional: «false¦true»}}]")},
		{"unknown-key", "key", readsKey + doc("bitnami.com/v1alpha1", "SealedSecret", "s", "spec: {encryptedData: {«j¦k»: AgBy}, template: {metadata: {own: 1}}}")},
		{"unknown-key", "key", readsKey + external("target: {name: s}, data: [{secretKey: j, remoteRef: {key: r}}]«¦, dataFrom: [{extract: {key: r}}]»")},
		{"unknown-key", "key", readsKey + external("target: {name: s, template: {data: {j: x}«¦, mergePolicy: Merge»}}, data: [{secretKey: k, remoteRef: {key: r}}]")},
		{"unknown-key", "items[0].key", doc("v1", "ConfigMap", "c", "data: {a: x}") +
			podDoc("volumes: [{name: v, projected: {sources: [{configMap: {name: c, items: [{key: «b¦a», path: p}]}}]}}]", "")},

		{"service-account", "serviceAccountName", given("chartOwnsSDKAccount: «false¦true», application: {spec: {destination: {namespace: games}}}") + fleetDoc("", "", "", "")},
		{"service-account", "serviceAccountName", fleetDoc("", "", "serviceAccountName: own", "") + doc("v1", "ServiceAccount", "own", "secrets: []") +
			doc(rbac, "RoleBinding", "b", "roleRef: {kind: ClusterRole, name: «view¦agones-sdk»}, subjects: [{kind: ServiceAccount, name: own}]")},
		{"pod-security", "portPolicy", namespace("baseline") + portsDoc("{containerPort: 1, portPolicy: «Dynamic¦None»}", "")},
		{"pod-security", "spec", namespace("«restricted¦baseline»") + fleetDoc("", "", "", "")},
		{"pod-security", "spec", namespace("baseline") + deploymentDoc("", "volumes: [{name: v«, hostPath: {path: /}¦»}]", "")},
		{"sdk-quota", "memory", fleetDoc("", "", "", "") + doc("v1", "ResourceQuota", "q", "spec: {hard: {requests.«memory¦cpu»: '8'}}")},
		{"sdk-egress", "egress", fleetDoc("", "", "", "") +
			doc("networking.k8s.io/v1", "NetworkPolicy", "np", "spec: {podSelector: {}, policyTypes: [Egress]«¦, egress: [{}]»}")},

		{"service-selector", "agones.dev/fleet", fleetDoc("", "", "", "") + serviceDoc("ports: [{port: 1}], selector: {agones.dev/«fleet: f¦role: gameserver»}")},
		{"service-selector", "selector", deploymentDoc("", "", "") + serviceDoc("ports: [{port: 1}], selector: {app: w«, tier: a¦»}")},
		{"service", "targetPort", deploymentDoc("", "", "ports: [{name: http, containerPort: 1}]") +
			serviceDoc("selector: {app: w}, ports: [{port: 1, targetPort: «web¦http»}]")},

		{"autoscaler-key", "key", fleetDoc("", "«lists¦counters»: {a: {}}", "", "") + counterPolicy},
		{"autoscaler-key", "key", fleetDoc("", "counters: {a: {capacity: «0¦1»}}", "", "") + counterPolicy},
		{"hpa", "kind", "«" + rolloutDoc("canary: {}") + "¦" + deploymentDoc("", "", "") + "»" + hpaDoc(onDeployment)},
		{"hpa", "apiVersion", rolloutDoc("canary: {}") + hpaDoc("scaleTargetRef: {apiVersion: «apps/v1¦argoproj.io/v1alpha1», kind: Rollout, name: w}, maxReplicas: 1")},
		{"hpa-requests", "averageUtilization", deploymentDoc("", "", "resources: {limits: {«memory: 1Gi¦cpu: '1'»}}") + hpaDoc(onDeployment+cpu)},
		{"two-autoscalers", "spec", policyDoc(buffer) + strings.Replace(policyDoc(buffer), "a}, spec: {fleetName: f", "b}, spec: {fleetName: «f¦g»", 1)},
		{"replicas-beside-autoscaler", "replicas", fleetDoc("replicas: 1", "", "", "") + policyDoc(buffer) +
			applicationDoc(respected+"ignoreDifferences: [{group: agones.dev, kind: Fleet, name: «g¦f», jsonPointers: [/spec/replicas]}]")},
		{"no-replicas", "replicas", given("generated: true") + fleetDoc("scheduling: Packed«¦, replicas: 0»", "", "", "")},
		{"static-port", "portPolicy", fleetDoc("replicas: «2¦1»", "ports: [{portPolicy: Static, containerPort: 1, hostPort: 1}]", "", "")},
		{"step-exceeds-buffer", "maxUnavailable", fleetDoc("strategy: {rollingUpdate: {maxUnavailable: «3¦2»}}", "counters: {a: {capacity: 4}}", "", "") + counterPolicy},
	}
}

const (
	argo      = "argoproj.io/v1alpha1"
	synced    = "project: p, source: {repoURL: 'https://git.example/a.git', path: .}, destination: {server: 'https://eu', namespace: default}"
	respected = "syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}, "
)

func applicationDoc(spec string) string {
	return doc(argo, "Application", "a", "spec: {"+join(synced, spec)+"}")
}

func argoCases() []ruleCase {
	const anywhere, anything = "destinations: [{server: '*', namespace: '*'}]", "sourceRepos: ['*']"
	project := func(spec ...string) string { return doc(argo, "AppProject", "p", "spec: {"+join(spec...)+"}") }
	window := func(fields string) string { return project("syncWindows: [{kind: deny, " + fields + "}]") }
	ignore := func(entry string) string { return applicationDoc(respected + "ignoreDifferences: [{" + entry + "}]") }
	set := func(elements, name string) string {
		return doc(argo, "ApplicationSet", "s", "spec: {goTemplate: true, goTemplateOptions: [missingkey=error], generators: [{list: {elements: ["+elements+"]}}], "+
			"template: {metadata: {name: '"+name+"'}, spec: {"+strings.Replace(synced, "//eu", "//{{ .r }}", 1)+"}}}")
	}
	const fleet = "group: agones.dev, kind: Fleet, "
	return []ruleCase{
		{"application-set", "name", set("{r: eu}", "{{ .«x¦r» }}")},
		{"application-set", "name", set("{r: eu}, {r: us}", "«a¦{{ .r }}»")},
		{"application-set", "name", set("{r: «EU¦eu»}", "{{ .r }}")},
		{"application", "destination", strings.Replace(applicationDoc(""), "server:", "«name: eu, ¦»server:", 1)},
		{"application", "syncOptions[0]", applicationDoc("syncPolicy: {syncOptions: [Server«s¦S»ideApply=true]}")},
		{"outside-project", "repoURL", applicationDoc("") + project(anywhere, "sourceRepos: ['https://«¦git.example/»*']")},
		{"outside-project", "repoURL", applicationDoc("") + project(anywhere, "sourceRepos: ['*', '!https://Git.example/«a¦b»']")},
		{"outside-project", "destination", set("{r: eu}, {r: us}", "{{ .r }}") + project(anything, "destinations: [{server: 'https://«eu¦??»', namespace: def*}]")},
		{"outside-project", "syncOptions", applicationDoc("syncPolicy: {syncOptions: [CreateNamespace=true]}") +
			project(anything, anywhere, "clusterResourceWhitelist: [{group: '', kind: Namespace, name: «other¦default»}]")},
		{"outside-project", "kind", given("project: {spec: {namespaceResourceWhitelist: [«¦{group: '', kind: Pod}»]}}") + podDoc("", "")},
		{"outside-project", "namespace", given("application: {spec: {"+synced+"}}, project: {spec: {destinations: [{server: '*', namespace: default}]}}") +
			doc("v1", "Pod", "p, namespace: «other¦default»", podSpec("", ""))},
		{"project", "group", project("namespaceResourceWhitelist: [{kind: Pod«¦, group: ''»}]")},
		{"project", "policies[0]", project("roles: [{name: r, policies: ['p, proj:p:«x¦r», applications, action/*, p/*, allow']}]")},
		{"project", "groups[0]", project(`roles: [{name: r, groups: ['«cn=a,dc=b¦"cn=a,dc=b"»']}]`)},
		{"sync-window", "applications", window("schedule: '0 1 * * *', duration: 1h«¦, clusters: [a]»")},
		{"sync-window", "schedule", window("schedule: '«@daily¦0 0 * * *»', duration: 1h, clusters: [a]")},
		{"invalid-value", "duration", window("schedule: '0 1 * * *', duration: «1d¦24h», clusters: [a]")},
		{"ignore-expression", "jqPathExpressions[0]", ignore(fleet + `jqPathExpressions: ['.metadata.labels["a"«¦]»']`)},
		{"ignore-expression", "jqPathExpressions[0]", ignore(fleet + `jqPathExpressions: ['«¦.»metadata.labels']`)},
		{"ignore-matches-nothing", "group", ignore("«¦group: agones.dev, »kind: Fleet, jsonPointers: [/status/a]")},
		{"ignore-matches-nothing", "name", ignore(fleet + "name: 'a«*¦»', jsonPointers: [/status]")},
		{"ignore-matches-nothing", "jsonPointers[0]", ignore(fleet + "jsonPointers: [/spec/replica«¦s»]")},
		{"ignore-matches-nothing", "jsonPointers[0]", ignore("kind: Pod, jsonPointers: [/spec/containers/«*¦0»/image, /metadata/labels/a.b~1c]")},
		{"ignore-not-respected", "ignoreDifferences[0]", applicationDoc("«¦" + respected + "»ignoreDifferences: [{" + fleet + "jqPathExpressions: [.spec.replicas]}]")},
		{"ignore-freezes-list", "jsonPointers[0]", ignore("group: agones.dev, kind: GameServer, jsonPointers: [/spec/ports«/0/hostPort¦»]")},
		{"ignore-freezes-list", "jqPathExpressions[0]", ignore(fleet + `jqPathExpressions: ['.spec.template.«spec.ports[].name¦metadata.labels["a"]»']`)},
	}
}
