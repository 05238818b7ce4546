# These objects are created on the API server, and fleetgen sees them beside each mutant.
apiVersion: v1
kind: Namespace
metadata: {name: limited}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: limited}
spec:
  limits:
  - type: Container
    min: {cpu: 10m, memory: 16Mi}
    max: {cpu: "2", memory: 2Gi}
    default: {cpu: 200m, memory: 256Mi}
    defaultRequest: {cpu: 100m, memory: 128Mi}
    maxLimitRequestRatio: {memory: "4"}
  - {type: Pod, max: {cpu: "3"}}
  - {type: PersistentVolumeClaim, min: {storage: 512Mi}, max: {storage: 2Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: games}
value: 1000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead: {podFixed: {cpu: 100m}}
scheduling: {nodeSelector: {pool: games}}
