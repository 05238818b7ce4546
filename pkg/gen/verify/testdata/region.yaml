# One of each kind of object that a generated overlay holds, out of wave order.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: ranked
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  template:
    spec:
      ports:
      - {name: game, containerPort: 7777}
      template:
        spec:
          nodeSelector: {pool: games}
          containers:
          - name: game
            image: registry.example.com/ranked:1.0.0
            env:
            - name: JOIN_KEY
              valueFrom: {secretKeyRef: {name: join-keys, key: current}}
            resources: {requests: {cpu: "4", memory: 8Gi}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: ranked
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  fleetName: ranked
  policy:
    type: Buffer
    buffer: {bufferSize: 10, minReplicas: 10, maxReplicas: 40}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ranked-verify
  labels: {fleetgen/role: check}
  annotations: {argocd.argoproj.io/hook: PostSync}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: hook, image: registry.example.com/fleetgen:1.0.0, args: [hook, verify]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: matchmaker}
spec:
  replicas: 6
  selector: {matchLabels: {app: matchmaker}}
  strategy: {canary: {steps: [{setWeight: 20}]}}
  template:
    metadata: {labels: {app: matchmaker}}
    spec:
      containers:
      - {name: matchmaker, image: registry.example.com/matchmaker:1.0.0}
---
apiVersion: v1
kind: Service
metadata: {name: matchmaker}
spec:
  type: NodePort
  selector: {app: matchmaker}
  ports: [{port: 80, nodePort: 30080}]
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: join-keys
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
spec:
  secretStoreRef: {name: vault}
  data: [{secretKey: current, remoteRef: {key: join-keys}}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: agones-sdk
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: agones-sdk-access
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agones-sdk}
subjects: [{kind: ServiceAccount, name: agones-sdk}]
