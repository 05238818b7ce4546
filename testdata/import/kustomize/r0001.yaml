apiVersion: v1
kind: Service
metadata:
  labels:
    region: r0001
  name: matchmaker
  namespace: game
spec:
  ports:
  - port: 80
    targetPort: 8080
  selector:
    app: matchmaker
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    region: r0001
  name: matchmaker
  namespace: game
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
      - image: registry.example.com/matchmaker:2.1.0
        name: matchmaker
        ports:
        - containerPort: 8080
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  labels:
    region: r0001
  name: fleet-00
  namespace: game
spec:
  scheduling: Packed
  template:
    spec:
      ports:
      - containerPort: 7777
        name: game
        portPolicy: Dynamic
        protocol: UDP
      - containerPort: 27015
        name: query
        portPolicy: Dynamic
        protocol: TCP
      template:
        spec:
          containers:
          - env:
            - name: GAME_MODE
              value: mode-0
            - name: LOG_LEVEL
              value: info
            - name: TICK_RATE
              value: "60"
            image: registry.example.com/game/server-00:1.0.0
            name: server
            resources:
              limits:
                cpu: "2"
                memory: 1Gi
              requests:
                cpu: 500m
                memory: 512Mi
          nodeSelector:
            pool: gs-r0001
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  labels:
    region: r0001
  name: fleet-01
  namespace: game
spec:
  scheduling: Packed
  template:
    spec:
      ports:
      - containerPort: 7778
        name: game
        portPolicy: Dynamic
        protocol: UDP
      - containerPort: 27016
        name: query
        portPolicy: Dynamic
        protocol: TCP
      template:
        spec:
          containers:
          - env:
            - name: GAME_MODE
              value: mode-1
            - name: LOG_LEVEL
              value: info
            - name: TICK_RATE
              value: "60"
            image: registry.example.com/game/server-01:1.1.0
            name: server
            resources:
              limits:
                cpu: "2"
                memory: 1Gi
              requests:
                cpu: 550m
                memory: 512Mi
          nodeSelector:
            pool: gs-r0001
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  labels:
    region: r0001
  name: fleet-00
  namespace: game
spec:
  fleetName: fleet-00
  policy:
    buffer:
      bufferSize: 2
      maxReplicas: 51
      minReplicas: 4
    type: Buffer
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  labels:
    region: r0001
  name: fleet-01
  namespace: game
spec:
  fleetName: fleet-01
  policy:
    buffer:
      bufferSize: 2
      maxReplicas: 52
      minReplicas: 5
    type: Buffer
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  labels:
    region: r0001
  name: matchmaker
  namespace: game
spec:
  maxReplicas: 11
  minReplicas: 3
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: matchmaker
