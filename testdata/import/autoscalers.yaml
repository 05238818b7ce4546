apiVersion: v1
kind: List
items:
- &fleet
  apiVersion: agones.dev/v1
  kind: Fleet
  metadata: {name: buffer, namespace: games}
  spec:
    replicas: 4
    template:
      spec:
        ports: [{name: game, containerPort: 7777}]
        counters: {rooms: {capacity: 4}}
        lists: {players: {capacity: 10}}
        template: {spec: {containers: [{name: server, image: "game:1"}]}}
- {<<: *fleet, metadata: {name: counter, namespace: games}}
- {<<: *fleet, metadata: {name: list, namespace: games}}
- {<<: *fleet, metadata: {name: webhook, namespace: games}}
- {<<: *fleet, metadata: {name: webhook-url, namespace: games}}
- {<<: *fleet, metadata: {name: wasm, namespace: games}}
- {<<: *fleet, metadata: {name: schedule, namespace: games}}
- {<<: *fleet, metadata: {name: weekend, namespace: games}}
- {<<: *fleet, metadata: {name: chain, namespace: games}}
- &autoscaler
  apiVersion: autoscaling.agones.dev/v1
  kind: FleetAutoscaler
  metadata: {name: buffer-autoscaler, labels: {team: a}}
  spec:
    fleetName: buffer
    policy: &buffer {type: Buffer, buffer: {bufferSize: 25%, minReplicas: 4, maxReplicas: 40}}
    sync: {type: FixedInterval, fixedInterval: {seconds: 5}}
- {<<: *autoscaler, metadata: {name: second}}
- {<<: *autoscaler, metadata: {name: orphan}, spec: {fleetName: elsewhere, policy: *buffer}}
- <<: *autoscaler
  metadata: {name: counter}
  spec: {fleetName: counter, policy: {type: Counter, counter: {key: rooms, bufferSize: 4, minCapacity: 4, maxCapacity: 400}}}
- <<: *autoscaler
  metadata: {name: list}
  spec: {fleetName: list, policy: {type: List, list: {key: players, bufferSize: 10, maxCapacity: 400}}}
- <<: *autoscaler
  metadata: {name: webhook}
  spec: {fleetName: webhook, policy: &webhook {type: Webhook, webhook: {service: {name: scaler, namespace: games, path: scale}}}}
- <<: *autoscaler
  metadata: {name: webhook-url}
  spec: {fleetName: webhook-url, policy: {type: Webhook, webhook: {url: "http://scaler.example.com/scale"}}}
- <<: *autoscaler
  metadata: {name: wasm}
  spec: {fleetName: wasm, policy: {type: Wasm, wasm: {function: scale, config: {size: "5"}, from: {url: {url: "http://example.com/a.wasm"}}}}}
- <<: *autoscaler
  metadata: {name: schedule}
  spec:
    fleetName: schedule
    policy:
      type: Schedule
      schedule: &weekend
        between: {start: "2024-01-01T00:00:00Z", end: "2199-01-01T00:00:00Z"}
        activePeriod: {timezone: Europe/Dublin, startCron: "0 17 * * 5", duration: 55h}
        policy: {type: Buffer, buffer: {bufferSize: 20, maxReplicas: 80}}
- <<: *autoscaler
  metadata: {name: weekend}
  spec:
    fleetName: weekend
    policy:
      type: Chain
      chain:
      - {id: weekend, type: Schedule, schedule: *weekend}
      - {id: launch, type: Schedule, schedule: {<<: *weekend, activePeriod: {timezone: UTC}}}
      - {<<: *buffer, id: fallback}
- <<: *autoscaler
  metadata: {name: chain}
  spec:
    fleetName: chain
    policy:
      type: Chain
      chain:
      - {id: weekend, type: Schedule, schedule: *weekend}
      - {id: No Zone, type: Schedule, schedule: {<<: *weekend, activePeriod: {startCron: "0 0 * * *", duration: 1h}}}
      - {<<: *webhook, id: ask}
      - *buffer
