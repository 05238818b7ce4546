package regions

objects: backend: {apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", value: 1000}
services: lobby: {image: "registry.example.com/lobby:1", replicas: 2, pod: priorityClassName: "backend"}
