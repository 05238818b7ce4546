# What an Agones on loopback needs, beside its CRDs. Its two programs run as the administrator.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: agones}
webhooks:
- name: mutations.agones.dev
  clientConfig: {url: "https://127.0.0.1:{{.WebhookPort}}/mutate", caBundle: "{{.CA}}"}
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 30
  rules:
  - {apiGroups: [agones.dev], apiVersions: [v1], resources: [fleets, gameservers], operations: [CREATE]}
  - {apiGroups: [autoscaling.agones.dev], apiVersions: [v1], resources: [fleetautoscalers], operations: [CREATE, UPDATE]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: agones}
webhooks:
- name: validations.agones.dev
  clientConfig: {url: "https://127.0.0.1:{{.WebhookPort}}/validate", caBundle: "{{.CA}}"}
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 30
  rules:
  - {apiGroups: [agones.dev], apiVersions: [v1], resources: [gameservers], operations: [CREATE]}
  - {apiGroups: [agones.dev], apiVersions: [v1], resources: [fleets, gameserversets], operations: [CREATE, UPDATE]}
  - {apiGroups: [autoscaling.agones.dev], apiVersions: [v1], resources: [fleetautoscalers], operations: [CREATE, UPDATE]}
---
apiVersion: v1
kind: Service
metadata: {name: agones, namespace: kube-system}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.allocation.agones.dev}
spec:
  group: allocation.agones.dev
  version: v1
  groupPriorityMinimum: 1000
  versionPriority: 15
  service: {name: agones, namespace: kube-system, port: {{.WebhookPort}}}
  insecureSkipTLSVerify: true
---
# A server becomes Ready only if the project's output binds this role to its pod's account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: agones-sdk}
rules:
- {apiGroups: [agones.dev], resources: [gameservers], verbs: [list, watch, patch]}
