package status

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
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
		{``, `resources: {limits: {memory: 1Gi}}`, Behind},
		{``, `securityContext: {privileged: true}`, Behind},
		{`livenessProbe: {tcpSocket: {port: 80}}`, `livenessProbe: {tcpSocket: {port: 80}, periodSeconds: 5}`, Behind},
		{`resources: {limits: {memory: 1024Mi}}`, `resources: {limits: {memory: 1Gi}}`, Rolling},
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
		`scheduling: Distributed`:                             "the Fleet differs at scheduling",
		`strategy: {rollingUpdate: {maxSurge: 1}}`:            "the Fleet differs at strategy.rollingUpdate.maxSurge",
		`scheduling: Packed, strategy: {type: RollingUpdate}`: "",
	} {
		got := fleetDifference(wantedFleet{fleet: &agones.Fleet{}}, parsed[agones.Fleet](t, `{spec: {%s}}`, live))
		if got != want {
			t.Errorf("%s: got %q, want %q", live, got, want)
		}
	}
}

func TestAFieldThatAControllerAddedIsNotOneThatGitDropped(t *testing.T) {
	const spec = `{"spec": {"template": {"spec": {"nodeSelector": {%s}}}}}`
	want := wantedService{kind: "Deployment", service: parsed[service](t, spec, "")}
	for applied, state := range map[string]State{`"pool": "old"`: Behind, ``: Rolling} {
		have := parsed[service](t, spec, `"pool": "old"`)
		have.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: fmt.Sprintf(spec, applied)}
		if got := judgeService(want, have); got.State != state {
			t.Errorf("after applying %q it is %s (%s)", applied, got.State, got.Reason)
		}
	}
}
