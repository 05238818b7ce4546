package status

import (
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
)

func parsed[T any](t *testing.T, format string, args ...any) *T {
	t.Helper()
	value := new(T)
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAFieldThatLeftAServiceIsBehindAndADefaultIsNot(t *testing.T) {
	const deployment = `{spec: {template: {spec: {containers: [{name: queue, image: "queue:1", %s}]}}}}`
	for _, c := range []struct {
		wanted, live string
		state        State
	}{
		{``, `env: [{name: DEBUG, value: "1"}]`, Behind},
		{``, `args: [--debug]`, Behind},
		{``, `livenessProbe: {tcpSocket: {port: 80}, periodSeconds: 10}`, Behind},
		{`env: [{name: DEBUG}]`, `env: [{name: DEBUG, value: "1"}]`, Behind},
		{``, `imagePullPolicy: IfNotPresent, terminationMessagePolicy: File`, Rolling},
		{`ports: [{containerPort: 80}]`, `ports: [{containerPort: 80, protocol: TCP}]`, Rolling},
		{`livenessProbe: {tcpSocket: {port: 80}}`, `livenessProbe: {tcpSocket: {port: 80}, periodSeconds: 10}`, Rolling},
	} {
		want := wantedService{kind: "Deployment", service: parsed[service](t, deployment, c.wanted)}
		if got := judgeService(want, parsed[service](t, deployment, c.live)); got.State != c.state {
			t.Errorf("%q against %q is %s (%s), want %s", c.live, c.wanted, got.State, got.Reason, c.state)
		}
	}
}

func TestAFieldThatLeftAFleetDiffersAndADefaultDoesNot(t *testing.T) {
	for live, want := range map[string]string{
		`priorities: [{type: Counter, key: rooms}]`:           "the Fleet differs at priorities",
		`allocationOverflow: {labels: {old: "true"}}`:         "the Fleet differs at allocationOverflow.labels.old",
		`scheduling: Packed, strategy: {type: RollingUpdate}`: "",
	} {
		got := fleetDifference(wantedFleet{fleet: &agones.Fleet{}}, parsed[agones.Fleet](t, `{spec: {%s}}`, live))
		if got != want {
			t.Errorf("%s: got %q, want %q", live, got, want)
		}
	}
}
