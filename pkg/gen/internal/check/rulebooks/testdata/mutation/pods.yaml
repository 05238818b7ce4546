# Each of these pods is mutated as a Pod, and as the pod template of a Fleet.
apiVersion: v1
kind: Pod
metadata: {name: containers, labels: {app: game}}
spec:
  terminationGracePeriodSeconds: 60
  initContainers:
  - {name: setup, image: "setup:1", command: [setup], resources: {limits: {cpu: 500m}}}
  - name: proxy
    image: "proxy:1"
    restartPolicy: Always
    ports: [{containerPort: 9000, hostPort: 9000}, {containerPort: 9001}]
    startupProbe: {grpc: {port: 9000}, failureThreshold: 30}
  containers:
  - name: game
    image: "game:1"
    imagePullPolicy: IfNotPresent
    ports: [{name: play, containerPort: 7000, hostPort: 7000, protocol: UDP}, {name: admin, containerPort: 7001}]
    env:
    - {name: MODE, value: duel}
    - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api}}}
    - {name: MAP, valueFrom: {configMapKeyRef: {name: maps, key: first}}}
    envFrom: [{prefix: X_, configMapRef: {name: maps}}, {secretRef: {name: keys}}]
    livenessProbe: {httpGet: {port: admin, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}}
    readinessProbe: {tcpSocket: {port: 7001}, successThreshold: 2}
    lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 45}}}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
---
apiVersion: v1
kind: Pod
metadata: {name: resources}
spec:
  resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpus}]
  initContainers:
  - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {requests: {cpu: 100m, memory: 128Mi}}}
  - {name: setup, image: "setup:1", resources: {limits: {cpu: 500m, memory: 512Mi}}}
  containers:
  - name: game
    image: "game:1"
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: "1"}
      claims: [{name: gpu, request: main}]
  - {name: logs, image: "logs:1", resources: {limits: {memory: 128Mi, ephemeral-storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: limited, namespace: limited}
spec:
  initContainers: [{name: setup, image: "setup:1"}]
  containers:
  - {name: game, image: "game:1", resources: {requests: {cpu: "1", memory: 512Mi}, limits: {cpu: "2", memory: 1Gi}}}
  - {name: logs, image: "logs:1", resources: {requests: {cpu: 100m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  serviceAccountName: game
  containers:
  - name: game
    image: "game:1"
    volumeMounts:
    - {name: scratch, mountPath: /scratch, subPath: game, mountPropagation: HostToContainer}
    - {name: maps, mountPath: /maps, readOnly: true, recursiveReadOnly: IfPossible}
    volumeDevices: [{name: disk, devicePath: /dev/disk}]
  volumes:
  - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
  - {name: maps, configMap: {name: maps, defaultMode: 292, items: [{key: first, path: first.map, mode: 256}]}}
  - {name: keys, secret: {secretName: keys}}
  - {name: logs, hostPath: {path: /var/log, type: Directory}}
  - {name: disk, persistentVolumeClaim: {claimName: disk}}
  - {name: vault, csi: {driver: vault.example.com, nodePublishSecretRef: {name: keys}}}
  - name: cache
    ephemeral:
      volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - name: identity
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - secret: {name: keys, items: [{key: api, path: api}]}
      - downwardAPI:
          items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: game, resource: limits.memory}}
---
apiVersion: v1
kind: Pod
metadata: {name: disks}
spec:
  containers: [{name: game, image: "game:1"}]
  volumes:
  - {name: nfs, nfs: {server: files, path: /maps}}
  - {name: iscsi, iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 1}}
  - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
  - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
  - {name: azure, azureDisk: {kind: Managed, diskName: disk, diskURI: /subscriptions/disk}}
  - {name: flex, flexVolume: {driver: example/disk, options: {size: large}}}
  - {name: git, gitRepo: {repository: maps, directory: maps}}
---
apiVersion: v1
kind: Pod
metadata:
  name: placement
  labels: {app: game, version: v1}
  annotations: {controller.kubernetes.io/pod-deletion-cost: "10"}
spec:
  containers: [{name: game, image: "game:1"}]
  priorityClassName: games
  priority: 1000
  runtimeClassName: sandbox
  overhead: {cpu: 100m}
  nodeSelector: {pool: games}
  schedulingGates: [{name: example.com/quota}]
  tolerations:
  - {key: games, operator: Equal, value: only, effect: NoSchedule}
  - {operator: Exists, effect: NoExecute, tolerationSeconds: 30}
  topologySpreadConstraints:
  - topologyKey: zone
    maxSkew: 1
    minDomains: 2
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: game}}
    matchLabelKeys: [version]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: zone, operator: In, values: [a]}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: zone
        labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
        matchLabelKeys: [version]
        mismatchLabelKeys: [team]
---
apiVersion: v1
kind: Pod
metadata:
  name: security
  annotations:
    container.apparmor.security.beta.kubernetes.io/game: localhost/game
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
spec:
  hostUsers: false
  shareProcessNamespace: true
  os: {name: linux}
  securityContext:
    runAsUser: 1000
    supplementalGroups: [2000]
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shm_rmid_forced, value: "1"}]
  containers:
  - name: game
    image: "game:1"
    securityContext:
      allowPrivilegeEscalation: false
      procMount: Unmasked
      capabilities: {add: [NET_ADMIN], drop: [ALL]}
      appArmorProfile: {type: Localhost, localhostProfile: game}
      seccompProfile: {type: Localhost, localhostProfile: game.json}
---
apiVersion: v1
kind: Pod
metadata: {name: network}
spec:
  hostNetwork: true
  hostname: game
  subdomain: games
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.1], searches: [games.example.], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.2, hostnames: [db.example]}]
  readinessGates: [{conditionType: example.com/ready}]
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
  - {name: game, image: "game:1", ports: [{containerPort: 7000}, {containerPort: 7001, hostPort: 7001}]}
  - {name: voice, image: "voice:1", ports: [{containerPort: 7000, protocol: UDP}]}
