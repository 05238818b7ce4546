apiVersion: v1
kind: Secret
metadata:
  name: cluster-{{.Name}}
  namespace: argocd
  labels: {argocd.argoproj.io/secret-type: cluster}
stringData:
  name: {{.Name}}
  server: {{.Server}}
  config: '{"bearerToken": "{{token}}", "tlsClientConfig": {"caData": "{{.CA}}"}}'
