package manifest_test

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

const fleetAndNeighbours = `
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: game, labels: {scaled: "yes"}}
spec:
  template:
    spec:
      template:
        spec:
          serviceAccountName: server
          imagePullSecrets: [{name: registry}]
          containers:
          - env: [{name: KEY, valueFrom: {secretKeyRef: {name: keys, key: a}}}]
            envFrom: [{configMapRef: {name: settings, optional: true}}]
          volumes:
          - {name: a, secret: {secretName: tls}}
          - {name: b, projected: {sources: [{configMap: {name: maps}}]}}
---
{kind: ExternalSecret, metadata: {name: from-vault}, spec: {target: {name: keys}}}
---
{kind: ConfigMap, metadata: {name: keys}}
---
{kind: Role, metadata: {name: reader}}
---
kind: RoleBinding
metadata: {name: server-reads}
roleRef: {kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: server}]
---
kind: RoleBinding
metadata: {name: people-read}
roleRef: {kind: Role, name: reader}
subjects: [{kind: Group, name: server}]
`

func TestNeeds(t *testing.T) {
	var got []string
	for _, need := range manifest.Needs(projecttest.Objects(t, fleetAndNeighbours)[0]) {
		got = append(got, need.String())
		if need.Optional != (need.Name == "settings") {
			t.Errorf("%s: optional is %v", need, need.Optional)
		}
	}
	want := []string{
		"Secret keys", "ConfigMap settings", "Secret tls", "ConfigMap maps",
		"ServiceAccount server", "the SDK binding of ServiceAccount server", "Secret registry",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDependencies(t *testing.T) {
	var got []string
	for o := range manifest.Dependencies(projecttest.Objects(t, fleetAndNeighbours), (*manifest.Object).RunsServers) {
		got = append(got, o.String())
	}
	slices.Sort(got)
	if want := []string{"ExternalSecret/from-vault", "Role/reader", "RoleBinding/server-reads"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestIgnoresReplicas(t *testing.T) {
	type rule = argocd.ResourceIgnoreDifferences
	fleet := projecttest.Objects(t, fleetAndNeighbours)[0]
	for _, tc := range []struct {
		rule rule
		want bool
	}{
		{rule{JSONPointers: []string{"/spec/replicas"}}, true},
		{rule{JSONPointers: []string{"/spec"}}, true},
		{rule{JSONPointers: []string{"/status"}}, false},
		{rule{JSONPointers: []string{"/spec/replicas"}, Name: "other"}, false},
		{rule{JQPathExpressions: []string{`.spec["replicas"]`}}, true},
		{rule{JQPathExpressions: []string{`select(.metadata.labels.scaled == "yes") | .spec.replicas`}}, true},
		{rule{JQPathExpressions: []string{`select(.metadata.labels.scaled == "no") | .spec.replicas`}}, false},
		{rule{ManagedFieldsManagers: []string{"controller"}}, true},
		{rule{ManagedFieldsManagers: []string{"kube-controller-manager"}}, false},
	} {
		tc.rule.Group, tc.rule.Kind = "*", "Fleet"
		if got := manifest.IgnoresReplicas(tc.rule, fleet); got != tc.want {
			t.Errorf("%+v: got %v", tc.rule, got)
		}
	}
}
