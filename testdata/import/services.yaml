apiVersion: v1
kind: Namespace
metadata: {name: games, labels: {team: arena}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena, namespace: games}
spec:
  replicas: 2
  template:
    spec:
      template:
        metadata: {labels: {app: arena-server}}
        spec: {serviceAccountName: arena, containers: [{name: server, image: "arena:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: arena}
spec:
  replicas: 2
  minReadySeconds: 5
  strategy: {type: Recreate}
  selector: {matchLabels: {app: arena}}
  template:
    metadata: {labels: {app: arena, tier: web}, annotations: {checksum/config: abc}}
    spec:
      containers:
      - {name: envoy, image: "envoy:1", ports: [{containerPort: 443}], resources: {requests: {cpu: 10m}}}
      - {name: arena, image: "web:1", ports: [{name: http, containerPort: 8080}], resources: {requests: {cpu: 100m}}}
---
apiVersion: v1
kind: Service
metadata: {name: arena-headless}
spec: {clusterIP: None, selector: {app: arena}, ports: [{port: 443}]}
---
apiVersion: v1
kind: Service
metadata: {name: arena}
spec: {type: LoadBalancer, selector: {app: arena, tier: web}, ports: [{name: http, port: 80, targetPort: http, protocol: TCP}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: arena-hpa}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: arena}
  maxReplicas: 5
  targetCPUUtilizationPercentage: 60
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: matchmaker}
spec:
  strategy: {canary: {steps: [{setWeight: 10}, {pause: {}}]}}
  selector: {matchLabels: {app: matchmaker}, matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: matchmaker}}
    spec: {containers: [{name: main, image: "mm:1", ports: [{name: grpc, containerPort: 9090}], resources: {requests: {cpu: 1, memory: 1Gi}}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: matchmaker}
spec:
  scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: matchmaker}
  minReplicas: 2
  maxReplicas: 9
  behavior: {scaleDown: {stabilizationWindowSeconds: 600}}
  metrics:
  - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  replicas: 3
  selector: {matchLabels: {app.kubernetes.io/name: worker}}
  template:
    metadata: {labels: {app.kubernetes.io/name: worker}}
    spec: {containers: [{name: worker, image: "worker:1"}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: worker}
spec: {scaleTargetRef: {name: worker}, triggers: [{type: cron, metadata: {ratio: 0.5}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: by-reference}
spec:
  replicas: 1
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  strategy: {canary: {}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: keys}
spec:
  refreshInterval: 1h
  secretStoreRef: {name: vault}
  target: {name: join-keys}
  data:
  - {secretKey: z, remoteRef: {key: arena/keys, property: z}}
  - {secretKey: a, remoteRef: {key: arena/keys}}
  - {secretKey: other, remoteRef: {key: x}, sourceRef: {storeRef: {name: aws, kind: ClusterSecretStore}}}
---
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata: {name: key, annotations: {sealedsecrets.bitnami.com/namespace-wide: "true"}}
spec:
  encryptedData: {tls.key: AgBy3i4OJSWK+PiTySYZZA==}
  template: {metadata: {name: key, namespace: games, creationTimestamp: null}, type: Opaque}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: arena}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: arena}
subjects: [{kind: ServiceAccount, name: arena, namespace: games}, {kind: ServiceAccount, name: monitor, namespace: ops}]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agones-sdk}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "arena:reader"}
rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: arena}
data:
  start.sh: |
    #!/bin/sh
    exec server --port "${PORT}"
  "404": "no"
