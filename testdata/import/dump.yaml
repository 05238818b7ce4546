apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: arena-eu, namespace: gitops, uid: "1", finalizers: [resources-finalizer.argocd.argoproj.io]}
  spec:
    project: default
    source: {repoURL: "https://git.example.com/old.git", path: chart, helm: {parameters: [{name: password, value: hunter2}]}}
    destination: {server: "https://eu.example.com:443", namespace: games}
    syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: [CreateNamespace=true, ServerSideApply=true]}
    ignoreDifferences: [{kind: ConfigMap, name: motd, jsonPointers: [/data]}]
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: arena-us, namespace: gitops, uid: "2"}
  spec:
    project: default
    source: {repoURL: "https://git.example.com/old.git", path: chart}
    destination: {server: "https://us.example.com", namespace: games}
- apiVersion: agones.dev/v1
  kind: Fleet
  metadata:
    name: ranked
    namespace: games
    uid: "3"
    generation: 412
    resourceVersion: "99"
    creationTimestamp: "2025-03-01T10:00:00Z"
    managedFields: [{manager: controller, operation: Update, fieldsType: FieldsV1, fieldsV1: {"f:spec": {}}}]
    labels: {app.kubernetes.io/instance: arena, argocd.argoproj.io/instance: arena-eu}
    annotations:
      agones.dev/sdk-version: 1.55.0
      argocd.argoproj.io/tracking-id: arena-eu:agones.dev/Fleet:games/ranked
      kubectl.kubernetes.io/last-applied-configuration: '{"old": "hunter2"}'
      meta.helm.sh/release-name: arena
  spec:
    replicas: 37
    scheduling: Packed
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template:
      metadata: {creationTimestamp: null}
      spec:
        health: {}
        sdkServer: {}
        immutableReplicas: 1
        ports: [{name: game, containerPort: 7777}]
        lists: {players: {capacity: 1000, values: []}}
        template:
          metadata: {creationTimestamp: null}
          spec:
            dnsPolicy: ClusterFirst
            containers:
            - {name: server, image: "game:1", resources: {}, env: [{name: FORMAT, value: "${level}"}], envFrom: [{secretRef: {name: db}}]}
  status: {replicas: 37, readyReplicas: 5, allocatedReplicas: 32, reservedReplicas: 0}
- apiVersion: autoscaling.agones.dev/v1
  kind: FleetAutoscaler
  metadata: {name: ranked, namespace: games, uid: "4"}
  spec:
    fleetName: ranked
    policy: {type: Buffer, buffer: {bufferSize: 5, minReplicas: 0, maxReplicas: 50}}
    sync: {type: FixedInterval, fixedInterval: {seconds: 30}}
  status: {ableToScale: true, currentReplicas: 37, desiredReplicas: 37, scalingLimited: false}
- apiVersion: agones.dev/v1
  kind: GameServerSet
  metadata: {name: ranked-x7k2p, namespace: games, uid: "5", ownerReferences: [{kind: Fleet, name: ranked, controller: true}]}
- apiVersion: agones.dev/v1
  kind: GameServer
  metadata: {name: ranked-x7k2p-abcde, namespace: games, uid: "6", labels: {agones.dev/fleet: ranked}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: queue, namespace: games, uid: "7", annotations: {deployment.kubernetes.io/revision: "12"}}
  spec:
    replicas: 2
    progressDeadlineSeconds: 600
    revisionHistoryLimit: 10
    selector: {matchLabels: {app: queue}}
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template:
      metadata: {creationTimestamp: null, labels: {app: queue}}
      spec:
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 60
        containers:
        - name: queue
          image: queue:1
          imagePullPolicy: IfNotPresent
          ports: [{name: http, containerPort: 8080, protocol: TCP}]
          readinessProbe: {httpGet: {path: /, port: http, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 5, successThreshold: 1, failureThreshold: 3}
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
  status: {replicas: 2}
- apiVersion: v1
  kind: Service
  metadata: {name: queue, namespace: games, uid: "8"}
  spec:
    type: ClusterIP
    clusterIP: 10.96.4.17
    clusterIPs: [10.96.4.17]
    internalTrafficPolicy: Cluster
    ipFamilies: [IPv4]
    ipFamilyPolicy: SingleStack
    sessionAffinity: None
    selector: {app: queue}
    ports: [{name: http, port: 80, protocol: TCP, targetPort: 8080}]
  status: {loadBalancer: {}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: queue, namespace: games, uid: "9"}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt, namespace: games, uid: "10"}, data: {ca.crt: x}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: motd, namespace: games, uid: "11"}, data: {text: hello}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: motd, namespace: ops, uid: "12"}, data: {text: bye}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: games, uid: "13"}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: agones-sdk, namespace: games, uid: "14", labels: {chart: agones-1.55.0}}}
- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: game, uid: "15"}, spec: {weight: 1}}
- apiVersion: v1
  kind: Secret
  metadata:
    name: db
    namespace: games
    uid: "16"
    annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"password": "hunter2"}}'}
  data: {password: aHVudGVyMg==}
- apiVersion: kubernetes.crossplane.io/v1alpha2
  kind: Object
  metadata: {name: wrapped, namespace: games, uid: "17"}
  spec: {forProvider: {manifest: {apiVersion: v1, kind: Secret, stringData: {password: hunter2}}}}
