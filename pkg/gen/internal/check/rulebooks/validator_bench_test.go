package rulebooks

import (
	"fmt"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/check"
)

// oneGame is the objects of one game, which refer to each other. Every %[1]d is the game's number.
const oneGame = `---
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: game-%[1]d, labels: {fleet: game-%[1]d}}
spec:
  template:
    spec:
      ports: [{name: game, containerPort: 7777}]
      template:
        metadata: {labels: {app: game-%[1]d, tier: game}}
        spec:
          serviceAccountName: game-%[1]d
          containers: [{name: game, image: "game:1", envFrom: [{configMapRef: {name: missing-%[1]d}}]}]
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: game-%[1]d}
spec: {fleetName: game-%[1]d, policy: {type: Buffer, buffer: {bufferSize: 5, maxReplicas: 10}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: game-%[1]d}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: game-%[1]d}, data: {a: b}}
---
{apiVersion: v1, kind: Service, metadata: {name: own-%[1]d}, spec: {selector: {fleet: game-%[1]d}, ports: [{port: 80}]}}
---
apiVersion: v1
kind: Service
metadata: {name: all-%[1]d}
spec: {selector: {tier: game}, ports: [{port: 80, targetPort: http}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web-%[1]d}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: missing-%[1]d}, maxReplicas: 4}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-%[1]d}
spec:
  selector: {matchLabels: {app: web-%[1]d}}
  template: {metadata: {labels: {app: web-%[1]d}}, spec: {containers: [{name: web, image: "web:1"}]}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: game-%[1]d}
spec: {podSelector: {matchLabels: {app: game-%[1]d}}, policyTypes: [Ingress, Egress]}
`

// BenchmarkGrowth shows whether the time for each object stays the same in a cluster with many more of them.
func BenchmarkGrowth(b *testing.B) {
	for _, games := range []int{100, 3000} {
		var text strings.Builder
		for i := range games {
			fmt.Fprintf(&text, oneGame, i)
		}
		set, validator := check.Set{Objects: parse(b, text.String())}, New(check.Options{})
		b.Run(fmt.Sprintf("%d objects", len(set.Objects)), func(b *testing.B) {
			for b.Loop() {
				validator.Check(set)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(set.Objects)), "ns/object")
		})
	}
}
