{{- /* Random text stands for a generated certificate, which differs at each render. */}}
{{- $allocator := .Values.agones.allocator }}
{{- $authority := randAlpha 16 }}
{{- $certificate := printf "%s for %s" $authority $allocator.service.loadBalancerIP }}
{{- $clients := dict "client-ca.crt" $authority }}
apiVersion: v1
kind: Secret
metadata: {name: allocator-tls}
data:
  tls.crt: {{ b64enc $certificate }}
---
apiVersion: v1
kind: Secret
metadata: {name: allocator-tls-ca}
data:
  tls-ca.crt: {{ b64enc $authority }}
---
apiVersion: v1
kind: Secret
metadata: {name: allocator-client-ca}
data:
  allocator-client.default.crt: {{ randAlpha 16 | b64enc }}
  {{- range $name, $text := $clients }}
  {{ $name }}: {{ b64enc $text }}
  {{- end }}
