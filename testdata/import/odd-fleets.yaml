apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: named-templates, creationTimestamp: null, labels: {}}
spec:
  replicas: 0
  template:
    metadata: {name: server, namespace: default, creationTimestamp: null, labels: {version: ""}}
    spec:
      ports: []
      health: {}
      sdkServer: {}
      eviction: {}
      template:
        metadata: {name: pod, generateName: pod-, creationTimestamp: null, annotations: {}}
        spec:
          securityContext: {}
          affinity: {}
          tolerations: []
          containers:
          - {name: game, image: game, resources: {}, env: [], args: [], securityContext: {privileged: false, runAsUser: 0}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: wrong.container
  annotations: {argocd.argoproj.io/sync-wave: "3", argocd.argoproj.io/sync-options: Validate=false}
spec:
  replicas: 2
  strategy: {type: Recreate, rollingUpdate: {maxSurge: 0}}
  template:
    spec:
      container: not-the-name
      scheduling: Distributed
      ports:
      - {containerPort: 7000}
      - {containerPort: 7001}
      - {name: game, containerPort: 7002, protocol: UDP}
      - {name: game, containerPort: 7002, protocol: TCP}
      - {name: game-2, portPolicy: Passthrough}
      - {name: Voice Chat, portPolicy: Static, containerPort: 7003, hostPort: 7003}
      - {name: "0", portPolicy: None, containerPort: 7004}
      - {name: ranged, range: voice, containerPort: 7005}
      health: {disabled: false, initialDelaySeconds: 0, periodSeconds: 5}
      template:
        spec:
          containers:
          - name: server
            image: Registry.example.com:5000/game/server:Nightly_1
            ports: [{containerPort: 9100}, {containerPort: 9101, name: metrics, protocol: TCP}]
            resources: {requests: {cpu: 0.5, memory: 1024Mi, ephemeral-storage: 1e9}, limits: {cpu: 2, nvidia.com/gpu: 1}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: game-is-last}
spec:
  replicas: 1
  strategy: {rollingUpdate: {maxSurge: 3}}
  priorities: [{type: Counter, key: rooms}]
  allocationOverflow: {}
  template:
    spec:
      container: server
      ports: [{name: default, containerPort: 7777, container: proxy}]
      counters: {rooms: {}, "two words": {count: 0, capacity: 0}}
      lists: {players: {values: []}, teams: {capacity: 2, values: [red, "no"]}}
      template:
        spec:
          terminationGracePeriodSeconds: 0
          initContainers:
          - {name: zz-first, image: "busybox:1.36", command: [sh, -c, "echo ${HOME}\n\techo \"\"\" \\(done)\n"]}
          - {name: aa-second, image: "busybox:1.36", restartPolicy: Always, ports: [{containerPort: 9000}]}
          containers:
          - {name: proxy, image: "proxy:latest"}
          - {name: logs, image: "logs@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
          - name: server
            image: server:1
            livenessProbe: {grpc: {port: 9090}}
            env:
            - {name: Z, value: first}
            - {name: EMPTY, value: ""}
            - {name: BARE}
            - {name: Z, value: $(Z) again}
            - {name: Z-2, value: "012"}
            - {name: _hidden, value: "no"}
            - {name: if, value: "#x"}
            - {name: "null", value: "null"}
            - {name: image, value: Not An Image}
            - {name: dotted.name, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
            - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: a.b, optional: false}}}
            - {name: CONFIG, valueFrom: {configMapKeyRef: {name: config, key: mode}}}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: on-the-sdk-port}
spec:
  template:
    spec:
      container: web
      ports: [{name: web, containerPort: 8080, protocol: TCP}]
      template:
        spec:
          containers: [{name: web, image: "web:1"}]
