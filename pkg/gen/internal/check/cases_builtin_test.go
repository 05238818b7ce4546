package check

import "strings"

// refusedByTheAPIServer are single built-in objects. An integration test has a real API server confirm each verdict.
func refusedByTheAPIServer() []ruleCase {
	const volume, rbac = "volumes: [{name: v}]", "rbac.authorization.k8s.io/v1"
	env := func(entry string) string { return podDoc("", "env: [{"+entry+"}]") }
	resources := func(text string) string { return podDoc("", "resources: {"+text+"}") }
	nodeTerm := func(term string) string {
		return podDoc("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+term+"]}}}", "")
	}
	job := func(pod string) string { return "spec: {template: {" + podSpec(pod, "") + "}}" }
	cronJob := func(name, spec string) string {
		return doc("batch/v1", "CronJob", name, "spec: {"+spec+", jobTemplate: {"+job("restartPolicy: Never")+"}}")
	}
	metric := func(text string) string { return hpaDoc(onDeployment + ", metrics: [{" + text + "}]") }
	return []ruleCase{
		{"invalid-name", "name", doc("v1", "ConfigMap", "«A¦a.b»", "data: {}")},
		{"invalid-name", "name", doc("v1", "Service", "«1a¦a1»", "spec: {ports: [{port: 1}]}")},
		{"invalid-name", "name", doc(rbac, "Role", "'a«%¦:»B'", "rules: []")},
		{"invalid-name", "name", cronJob(strings.Repeat("a", 52)+"«a¦»", "schedule: '@daily'")},
		{"invalid-value", "a b", doc("v1", "ConfigMap", "c", "data: {«a b¦a_b»: x}")},
		{"object-too-large", "", doc("v1", "ConfigMap", "c, annotations: {argocd.argoproj.io/sync-options: Replace=true}",
			"data: {a: "+strings.Repeat("x", 1<<20-1)+"«xx¦»}")},

		{"invalid-value", "name", podDoc("", "ports: [{name: «a-very-long-port-name¦a», containerPort: 1}]")},
		{"invalid-value", "ports[1].name", podDoc("", "ports: [{name: a, containerPort: 1}, {name: «a¦b», containerPort: 2}]")},
		{"invalid-value", "protocol", podDoc("", "ports: [{containerPort: 1, protocol: «udp¦UDP»}]")},
		{"missing-field", "containerPort", podDoc("", "ports: [{name: a«¦, containerPort: 1»}]")},
		{"host-port", "hostPort", podDoc("hostNetwork: true", "ports: [{containerPort: 1, hostPort: «2¦1»}]")},
		{"host-port", "ports[1].hostPort", podDoc("", "ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1«¦, protocol: UDP»}]")},
		{"invalid-value", "name", env("name: 'A«=¦ »B'")},
		{"invalid-value", "valueFrom", env("name: A, value: '«x¦»', valueFrom: {fieldRef: {fieldPath: status.podIP}}")},
		{"missing-field", "valueFrom", env("name: A, valueFrom: {«¦fieldRef: {fieldPath: metadata.name}»}")},
		{"invalid-value", "fieldRef", env(`name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels«¦['a']»"}}`)},
		{"invalid-value", "resource", env("name: A, valueFrom: {resourceFieldRef: {resource: «¦limits.»cpu}}")},
		{"missing-field", "name", env("name: A, valueFrom: {secretKeyRef: {key: k«¦, name: s»}}")},
		{"invalid-value", "secretRef", podDoc("", "envFrom: [{configMapRef: {name: a}«, secretRef: {name: b}¦»}]")},
		{"resources", "gpu", resources("limits: {«¦nvidia.com/»gpu: '1'}")},
		{"resources", "gpu", resources("«requests¦limits»: {nvidia.com/gpu: '1'}")},
		{"resources", "gpu", resources("limits: {nvidia.com/gpu: «500m¦'1'»}")},

		{"unknown-volume", "name", podDoc(volume, "volumeMounts: [{name: «w¦v», mountPath: /a}]")},
		{"invalid-value", "mountPath", podDoc(volume, "volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /«a¦b»}]")},
		{"invalid-value", "subPath", podDoc(volume, "volumeMounts: [{name: v, mountPath: /a, subPath: «../¦»b}]")},
		{"pod-refused", "mountPropagation", podDoc(volume, "volumeMounts: [{name: v, mountPath: /a, mountPropagation: «Bidirectional¦None»}]")},
		{"invalid-value", "volumes[1].name", podDoc("volumes: [{name: v}, {name: «v¦w»}]", "")},
		{"invalid-value", "hostPath", podDoc("volumes: [{name: v, «emptyDir: {}, ¦»hostPath: {path: /a}}]", "")},
		{"invalid-value", "defaultMode", podDoc("volumes: [{name: v, secret: {secretName: s, defaultMode: «644¦0644»}}]", "")},
		{"missing-field", "secretName", podDoc("volumes: [{name: v, secret: {«¦secretName: s»}}]", "")},

		{"missing-field", "livenessProbe", podDoc("", "livenessProbe: {periodSeconds: 1«¦, exec: {command: [a]}»}")},
		{"invalid-value", "port", podDoc("", "livenessProbe: {httpGet: {port: «'80'¦80»}}")},
		{"pod-refused", "successThreshold", podDoc("", "«liveness¦readiness»Probe: {tcpSocket: {port: 1}, successThreshold: 2}")},
		{"pod-refused", "startupProbe", podDoc("initContainers: [{name: i, image: 'i:1', startupProbe: {grpc: {port: 1}}«¦, restartPolicy: Always»}]", "")},
		{"pod-refused", "containers[0].name", podDoc("initContainers: [{name: «game¦i», image: 'i:1'}]", "")},
		{"pod-refused", "seconds", podDoc("", "lifecycle: {preStop: {sleep: {seconds: «31¦30»}}}")},
		{"invalid-value", "supplementalGroups[0]", podDoc("securityContext: {supplementalGroups: [«-1¦1»]}", "")},
		{"invalid-value", "name", podDoc("securityContext: {sysctls: [{name: net«-¦».core/somaxconn, value: '1'}]}", "")},
		{"invalid-value", "procMount", podDoc("", "securityContext: {procMount: '«¦Default»'}")},
		{"invalid-value", "path", podDoc("volumes: [{name: v, hostPath: {path: /«../¦»a, type: ''}}]", "")},
		{"invalid-value", "recursiveReadOnly", podDoc(volume, "volumeMounts: [{name: v, mountPath: /a, readOnly: «false¦true», recursiveReadOnly: Enabled}]")},
		{"invalid-value", "matchFields", nodeTerm("{matchFields: [{key: metadata.«uid¦name», operator: In, values: [a]}]}")},
		{"invalid-value", "endPort", doc("networking.k8s.io/v1", "NetworkPolicy", "np", "spec: {egress: [{ports: [{«¦port: 1, »endPort: 2}]}]}")},
		{"pod-refused", "dnsPolicy", podDoc("dnsPolicy: None«¦, dnsConfig: {nameservers: [192.0.2.1]}»", "")},
		{"pod-refused", "shareProcessNamespace", podDoc("hostPID: «true¦false», shareProcessNamespace: true", "")},
		{"invalid-value", "type", podDoc("securityContext: {seccompProfile: {type: «Localhost¦RuntimeDefault»}}", "")},
		{"invalid-value", "runAsUser", podDoc("", "securityContext: {runAsUser: «-1¦0»}")},
		{"invalid-value", "activeDeadlineSeconds", podDoc("activeDeadlineSeconds: «0¦1»", "")},
		{"invalid-value", "ip", podDoc("hostAliases: [{ip: «db¦192.0.2.1», hostnames: [db]}]", "")},

		{"invalid-value", "value", podDoc("tolerations: [{key: a, operator: «Exists¦Equal», value: b}]", "")},
		{"invalid-value", "operator", podDoc("tolerations: [{effect: ''«¦, operator: Exists»}]", "")},
		{"invalid-value", "effect", podDoc("tolerations: [{key: a, tolerationSeconds: 1, effect: «NoSchedule¦NoExecute»}]", "")},
		{"invalid-value", "nodeSelectorTerms", nodeTerm("«¦{}»")},
		{"invalid-value", "values", nodeTerm("{matchExpressions: [{key: a, operator: «In¦Exists»}]}")},
		{"invalid-value", "values[0]", nodeTerm("{matchExpressions: [{key: a, operator: In, values: ['a« ¦-»b']}]}")},
		{"invalid-value", "weight", podDoc("affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "+
			"[{weight: «101¦100», podAffinityTerm: {topologyKey: a}}]}}", "")},
		{"missing-field", "whenUnsatisfiable", podDoc("topologySpreadConstraints: [{maxSkew: 1, topologyKey: a«¦, whenUnsatisfiable: ScheduleAnyway»}]", "")},

		{"workload", "app", strings.Replace(deploymentDoc("", "", ""), "app: w", "app: «x¦w»", 1)},
		{"workload", "restartPolicy", deploymentDoc("", "restartPolicy: «Never¦Always»", "")},
		{"workload", "activeDeadlineSeconds", deploymentDoc("", "«activeDeadline¦terminationGracePeriod»Seconds: 1", "")},
		{"workload", "maxUnavailable", deploymentDoc("strategy: {rollingUpdate: {maxSurge: «0¦1», maxUnavailable: 0%}}", "", "")},
		{"workload", "rollingUpdate", deploymentDoc("strategy: {type: «Recreate¦RollingUpdate», rollingUpdate: {maxSurge: 1}}", "", "")},
		{"workload", "progressDeadlineSeconds", deploymentDoc("minReadySeconds: «600¦599»", "", "")},
		{"workload", "restartPolicy", doc("batch/v1", "Job", "j", job("hostname: a«¦, restartPolicy: Never»"))},
		{"invalid-value", "schedule", cronJob("c", "schedule: '* * * *«¦ *»'")},

		{"service", "ports", serviceDoc("type: ClusterIP«¦, clusterIP: None»")},
		{"service", "ports[1].name", serviceDoc("ports: [{name: a, port: 1}, {port: 2«¦, name: b»}]")},
		{"service", "ports[1].port", serviceDoc("ports: [{name: a, port: 1}, {name: b, port: 1«¦, protocol: UDP»}]")},
		{"service", "externalTrafficPolicy", serviceDoc("type: «ClusterIP¦NodePort», externalTrafficPolicy: Local, ports: [{port: 1}]")},
		{"invalid-value", "targetPort", serviceDoc("ports: [{port: 1, targetPort: «65536¦http»}]")},
		{"invalid-value", "divisor", env("name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: «1Mi¦1000m»}}")},
		{"invalid-value", "divisor", env("name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: «2Mi¦1024Ki»}}")},
		{"invalid-value", "searches[0]", podDoc("dnsConfig: {searches: [«G¦g»ames.example.]}", "")},
		{"invalid-value", "name", podDoc("securityContext: {sysctls: [{name: «N¦n»et.ipv4.tcp_syncookies, value: '1'}]}", "")},
		{"invalid-value", "sizeLimit", podDoc("volumes: [{name: v, emptyDir: {sizeLimit: «-1Gi¦0»}}]", "")},
		{"invalid-value", "sources", podDoc("volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: a, path: a}]}}, "+
			"{configMap: {name: c, items: [{key: a, path: «a¦b»}]}}]}}]", "")},
		{"invalid-value", "averageValue", metric("type: Pods, pods: {metric: {name: m}, target: {type: AverageValue, averageValue: «0¦1m»}}")},
		{"invalid-value", "name", metric("type: External, external: {metric: {name: 'a«/¦|»b'}, target: {type: Value, value: 1}}")},
		{"invalid-value", "resources", doc("v1", "PersistentVolumeClaim", "c", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: «0¦1»Gi}}}")},
		{"invalid-value", "hard", doc("v1", "ResourceQuota", "q", "spec: {hard: {«cpu.limits¦limits.cpu»: 1, requests.storage: 1Gi, count/fleets.agones.dev: 9}}")},
		{"invalid-value", "hard", doc("v1", "ResourceQuota", "q", "spec: {hard: {pods: «-1¦0»}}")},
		{"invalid-value", "default", doc("v1", "LimitRange", "l", "spec: {limits: [{type: Container, default: {cpu: «2¦500m»}, max: {cpu: 1}}]}")},
		{"invalid-value", "type", doc("v1", "LimitRange", "l", "spec: {limits: [{type: «container¦Container», max: {cpu: 1}}]}")},
		{"invalid-value", "endPort", doc("networking.k8s.io/v1", "NetworkPolicy", "p", "spec: {podSelector: {}, ingress: [{ports: [{port: «game¦7000», endPort: 8000}]}]}")},
		{"invalid-value", "endPort", doc("networking.k8s.io/v1", "NetworkPolicy", "p", "spec: {podSelector: {}, ingress: [{ports: [{port: 7000, endPort: «800¦7000»}]}]}")},
		{"invalid-value", "rules", doc("networking.k8s.io/v1", "Ingress", "i", "spec: {rules: [«¦{host: a.example}»]}")},
		{"invalid-value", "path", doc("networking.k8s.io/v1", "Ingress", "i",
			"spec: {rules: [{http: {paths: [{pathType: «Prefix¦ImplementationSpecific», backend: {service: {name: s, port: {number: 80}}}}]}}]}")},
		{"invalid-value", "max", doc("v1", "LimitRange", "l", "spec: {limits: [{type: Container, max: {«mem¦memory»: 1Gi}}]}")},
		{"invalid-value", "ingressClassName", doc("networking.k8s.io/v1", "Ingress", "i", "spec: {ingressClassName: «''¦null», rules: [{host: a.example}]}")},
		{"invalid-value", "items[1].path", podDoc("volumes: [{name: v, projected: {sources: [{downwardAPI: {items: ["+
			"{path: a, fieldRef: {fieldPath: metadata.name}}, {path: «a¦b», fieldRef: {fieldPath: metadata.uid}}]}}]}}]", "")},
		{"missing-field", "pathType", doc("networking.k8s.io/v1", "Ingress", "i",
			"spec: {rules: [{host: '*.a.example', http: {paths: [{path: /, «¦pathType: Prefix, »backend: {service: {name: s, port: {number: 1}}}}]}}]}")},
		{"invalid-value", "cidr", doc("networking.k8s.io/v1", "NetworkPolicy", "np", "spec: {egress: [{to: [{ipBlock: {cidr: 192.0.2.0«¦/24»}}]}]}")},
		{"invalid-value", "maxUnavailable", doc("policy/v1", "PodDisruptionBudget", "b", "spec: {«minAvailable: 1, ¦»maxUnavailable: 0%}")},
		{"invalid-value", "resources", doc("v1", "PersistentVolumeClaim", "c", "spec: {accessModes: [ReadWriteOnce], resources: {«limits¦requests»: {storage: 1Gi}}}")},

		{"hpa", "minReplicas", hpaDoc(onDeployment + ", minReplicas: «5¦4»")},
		{"invalid-value", "minReplicas", hpaDoc(onDeployment + ", minReplicas: «0¦1»")},
		{"invalid-value", "type", metric("type: «Pods¦Resource», resource: {name: cpu, target: {type: Utilization, averageUtilization: 1}}")},
		{"invalid-value", "averageUtilization", metric("type: Resource, resource: {name: cpu, target: {type: AverageValue«¦, averageValue: '1'»}}")},

		{"invalid-value", "apiGroups", doc(rbac, "Role", "r", "rules: [{verbs: [get], resources: [pods]«¦, apiGroups: ['']»}]")},
		{"rbac", "nonResourceURLs", doc(rbac, "«¦Cluster»Role", "r", "rules: [{verbs: [get], nonResourceURLs: [/a]}]")},
		{"rbac", "namespace", doc(rbac, "«Cluster¦»RoleBinding", "b", "roleRef: {kind: ClusterRole, name: r}, subjects: [{kind: ServiceAccount, name: a}]")},
		{"invalid-value", "apiGroup", doc(rbac, "RoleBinding", "b",
			"roleRef: {kind: ClusterRole, name: r}, subjects: [{kind: «ServiceAccount¦User», name: a, apiGroup: rbac.authorization.k8s.io}]")},
		{"pod-security", "enforce", doc("v1", "Namespace", "ns, labels: {"+enforceLabel+": «strict¦baseline»}", "spec: {}")},
	}
}

// workloadCases are accepted by an API server, and fail later.
func workloadCases() []ruleCase {
	analysis := func(spec string) string {
		return doc("argoproj.io/v1alpha1", "AnalysisTemplate", "t", "spec: {"+spec+"}")
	}
	const metric = "name: m, provider: {web: {url: 'http://a'}}"
	return []ruleCase{
		{"sealed-value", "encryptedData.k", doc("bitnami.com/v1alpha1", "SealedSecret", "s", "spec: {encryptedData: {k: «hunter2!¦AgBy3i4O»}}")},
		{"plain-secret", "stringData", doc("v1", "Secret", "s", "stringData: {«a: b¦»}")},
		{"object-too-large", "", doc("v1", "ConfigMap", "c, annotations: {argocd.argoproj.io/sync-options: «Prune=false¦ServerSideApply=true»}",
			"data: {a: "+strings.Repeat("x", 1<<18)+"}")},
		{"sync-annotation", "hook", doc("v1", "ConfigMap", "c, annotations: {argocd.argoproj.io/hook: 'Sync, «Postsync¦PostSync»'}", "data: {}")},
		{"sync-annotation", "sync-wave", doc("v1", "ConfigMap", "c, annotations: {argocd.argoproj.io/sync-wave: '«first¦-1»'}", "data: {}")},
		{"pod-refused", "runAsUser", podDoc("securityContext: {runAsNonRoot: true}", "securityContext: {runAsUser: «0¦1»}")},
		{"memory-unit", "memory", podDoc("", "resources: {limits: {memory: 512«m¦Mi»}}")},
		{"probe-port", "port", fleetDoc("", "ports: [{name: play, containerPort: 7}]", "", "readinessProbe: {tcpSocket: {port: «play¦7»}}")},
		{"flag-as-command", "command", podDoc("", "«command¦args»: [--fast]")},
		{"env-repeated", "env[1].name", podDoc("", "env: [{name: A}, {name: «A¦B»}]")},
		{"invalid-image", "image", strings.Replace(podDoc("", ""), "game:1", "«${REGISTRY}¦host:5000»/game:1", 1)},
		{"unpinned-image", "image", strings.Replace(podDoc("", ""), "game:1", "host:5000/game«¦@sha256:"+strings.Repeat("a", 64)+"»", 1)},

		{"missing-field", "strategy", rolloutDoc("«¦canary: {}»")},
		{"invalid-value", "pause", rolloutDoc("canary: {steps: [{setWeight: 1«, ¦}, {»pause: {}}]}")},
		{"rollout", "setWeight", rolloutDoc("canary: {steps: [{setWeight: «101¦100»}]}")},
		{"rollout", "duration", rolloutDoc("canary: {steps: [{pause: {duration: «-¦»30}}]}")},
		{"rollout", "duration", rolloutDoc("canary: {steps: [{pause: {duration: «1d¦24h»}}]}")},
		{"rollout", "setCanaryScale", rolloutDoc("canary: {steps: [{setCanaryScale: {weight: 1}}]«¦, trafficRouting: {plugins: {a: {}}}»}")},
		{"rollout", "trafficRouting", rolloutDoc("canary: {trafficRouting: {smi: {}}, stableService: a«¦, canaryService: b»}")},
		{"rollout", "previewService", rolloutDoc("blueGreen: {activeService: a, previewService: «a¦b»}")},
		{"rollout", "count", analysis("metrics: [{" + metric + ", count: 2«¦, interval: 1m»}]")},
		{"rollout", "templateName", analysis("args: [{name: a}], metrics: [{"+metric+"}]") +
			rolloutDoc("canary: {analysis: {templates: [{templateName: t}]«¦, args: [{name: a, value: b}]»}}")},
		{"external-secret", "name", doc("external-secrets.io/v1", "ExternalSecret", "s",
			"spec: {«¦secretStoreRef: {name: v}, »dataFrom: [{extract: {key: k}}]}")},
	}
}
