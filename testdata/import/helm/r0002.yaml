---
# Source: game/templates/all.yaml
apiVersion: v1
kind: Service
metadata:
  name: matchmaker
  namespace: game
  labels:
    region: r0002
spec:
  selector:
    app: matchmaker
  ports:
  - port: 80
    targetPort: 8080
---
# Source: game/templates/all.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaker
  namespace: game
  labels:
    region: r0002
spec:
  selector:
    matchLabels:
      app: matchmaker
  template:
    metadata:
      labels:
        app: matchmaker
    spec:
      containers:
      - name: matchmaker
        image: registry.example.com/matchmaker:2.1.0
        ports:
        - containerPort: 8080
---
# Source: game/templates/all.yaml
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchmaker
  namespace: game
  labels:
    region: r0002
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: matchmaker
  minReplicas: 4
  maxReplicas: 12

---
# Source: game/templates/all.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: fleet-00
  namespace: game
  labels:
    region: r0002
spec:
  scheduling: Packed
  template:
    spec:
      ports:
      - name: game
        portPolicy: Dynamic
        containerPort: 7777
        protocol: UDP
      - name: query
        portPolicy: Dynamic
        containerPort: 27015
        protocol: TCP
      template:
        spec:
          nodeSelector:
            pool: gs-r0002
          containers:
          - name: server
            image: registry.example.com/game/server-00:1.0.0
            env:
            - name: GAME_MODE
              value: "mode-0"
            - name: LOG_LEVEL
              value: "info"
            - name: TICK_RATE
              value: "60"
            resources:
              limits:
                cpu: "2"
                memory: 1Gi
              requests:
                cpu: 500m
                memory: 512Mi
---
# Source: game/templates/all.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: fleet-01
  namespace: game
  labels:
    region: r0002
spec:
  scheduling: Packed
  template:
    spec:
      ports:
      - name: game
        portPolicy: Dynamic
        containerPort: 7778
        protocol: UDP
      - name: query
        portPolicy: Dynamic
        containerPort: 27016
        protocol: TCP
      template:
        spec:
          nodeSelector:
            pool: gs-r0002
          containers:
          - name: server
            image: registry.example.com/game/server-01:1.1.0
            env:
            - name: GAME_MODE
              value: "mode-1"
            - name: LOG_LEVEL
              value: "info"
            - name: TICK_RATE
              value: "60"
            resources:
              limits:
                cpu: "2"
                memory: 1Gi
              requests:
                cpu: 550m
                memory: 512Mi
---
# Source: game/templates/all.yaml
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: fleet-00
  namespace: game
  labels:
    region: r0002
spec:
  fleetName: fleet-00
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      maxReplicas: 52
      minReplicas: 5
---
# Source: game/templates/all.yaml
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: fleet-01
  namespace: game
  labels:
    region: r0002
spec:
  fleetName: fleet-01
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      maxReplicas: 53
      minReplicas: 6
