# Written by fleetgen promote and rollback. Commit this file, and do not edit it.
version: 1
number: 3
parent: 2bef8802eb
builds:
- container: casual
  written: registry.example.com/skyforge/server:3.8.0
  image: registry.example.com/skyforge/server:3.8.0
- container: coop
  written: registry.example.com/skyforge/server:3.8.0
  image: registry.example.com/skyforge/server:3.8.0
- container: duel
  written: registry.example.com/skyforge/server:3.8.0
  image: registry.example.com/skyforge/server:3.8.0
- container: hub
  written: registry.example.com/skyforge/hub:2.3.1
  image: registry.example.com/skyforge/hub:2.3.1
- container: hub/proxy
  written: registry.example.com/skyforge/proxy:0.9.4
  image: registry.example.com/skyforge/proxy:0.9.4
- container: league
  written: registry.example.com/skyforge/server:3.8.0
  image: registry.example.com/skyforge/server:3.8.0
- container: matchmaker
  written: registry.example.com/skyforge/matchmaker:6.1.2
  image: registry.example.com/skyforge/matchmaker:6.2.0
  release: 3
- container: queue
  written: registry.example.com/skyforge/queue:1.12.0
  image: registry.example.com/skyforge/queue:1.12.0
- container: ranked
  written: registry.example.com/skyforge/server:3.8.0
  image: registry.example.com/skyforge/server:3.9.0
  release: 2
- container: ranked-v2
  written: registry.example.com/skyforge/server:2.9.4
  image: registry.example.com/skyforge/server:2.9.4
  frozen: true
files:
  regions/config/*.ini:
    regions/config/server.ini: c44d1f1164fad83f8c3b
layers:
  allFleets:
    configMounts:
      server:
        mountPath: /etc/skyforge
    containerPorts:
      metrics:
        containerPort: 9100
    env:
      LOG_LEVEL: info
      TICKET_KEY:
        secretKeyRef:
          key: current
          name: tickets
    health:
      initialDelaySeconds: 20
      periodSeconds: 10
    image: registry.example.com/skyforge/server:3.8.0
    ports:
      game:
        containerPort: 7777
    resources:
      limits:
        memory: 1Gi
      requests:
        cpu: 750m
        memory: 1Gi
  configs:
    proxy:
      data:
        proxy.yaml: 0473ed7b0a378ff5b055
    server:
      files:
      - regions/config/*.ini
  environments:
    production: {}
    staging:
      fleets:
        ranked:
          env:
            LOG_LEVEL: debug
  fleets:
    casual:
      counters:
        rooms:
          capacity: 4
      env:
        MODE: casual
      eviction:
        safe: Always
      serverLabels:
        skyforge.example.com/mode: casual
      spot: true
    coop:
      env:
        MODE: coop
      extends: duel
      serverLabels:
        skyforge.example.com/mode: coop
    duel:
      env:
        MODE: duel
      serverLabels:
        skyforge.example.com/mode: duel
    hub:
      image: registry.example.com/skyforge/hub:2.3.1
      lists:
        players:
          capacity: 100
      pod:
        terminationGracePeriodSeconds: 300
      ports:
        game: null
        proxy:
          container: proxy
          containerPort: 7000
        voice:
          portPolicy: Passthrough
        admin:
          containerPort: 8443
          portPolicy: None
          protocol: TCP
      resources:
        limits:
          memory: 2Gi
        requests:
          cpu: 500m
          memory: 2Gi
      secretMounts:
        tickets:
          keys:
          - current
          - previous
          mountPath: /run/tickets
      sidecars:
        proxy:
          configMounts:
            proxy:
              mountPath: /etc/proxy
          image: registry.example.com/skyforge/proxy:0.9.4
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
    ranked:
      env:
        MODE: ranked
      serverLabels:
        skyforge.example.com/mode: ranked
    ranked-v2:
      extends: ranked
      image: registry.example.com/skyforge/server:2.9.4
      serverLabels:
        skyforge.example.com/mode: ranked-v2
  services:
    matchmaker:
      env:
        TICKET_KEY:
          secretKeyRef:
            key: current
            name: tickets
      image: registry.example.com/skyforge/matchmaker:6.1.2
      kind: Rollout
      ports:
        http:
          containerPort: 8080
          port: 80
      readinessProbe:
        httpGet:
          path: /ready
          port: http
      resources:
        requests:
          cpu: 250m
          memory: 256Mi
      strategy:
        canary:
          steps:
          - setWeight: 10
          - pause:
              duration: 2m
          - setWeight: 50
          - pause:
              duration: 2m
    queue:
      image: registry.example.com/skyforge/queue:1.12.0
      ports:
        grpc:
          containerPort: 9090
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
