apiVersion: v1
kind: Config
current-context: {{.Name}}
clusters:
- name: {{.Name}}
  cluster: {server: "{{.Server}}", certificate-authority-data: "{{.CA}}"}
- name: {{.Name}}-second
  cluster: {server: "https://127.0.0.2:{{.Port}}", certificate-authority-data: "{{.CA}}"}
contexts:
- name: {{.Name}}
  context: {cluster: {{.Name}}, user: admin}
- name: {{.Name}}-second
  context: {cluster: {{.Name}}-second, user: admin}
users:
- name: admin
  user: {token: {{token}}}
