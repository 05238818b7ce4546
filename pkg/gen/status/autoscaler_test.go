package status

import (
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
)

func TestAtCeiling(t *testing.T) {
	const (
		rooms = `{type: Counter, counter: {key: rooms, bufferSize: 4, maxCapacity: 42}}`
		chain = `{type: Chain, chain: [
			{id: weekend, type: Schedule, schedule: {policy: {type: Buffer, buffer: {maxReplicas: 40}}}},
			{id: default, type: Buffer, buffer: {maxReplicas: 10}}]}`
	)
	fleet := &agones.Fleet{}
	fleet.Spec.Template.Spec.Counters = map[string]agones.Counter{"rooms": {Capacity: new(int64(4))}}
	for name, c := range map[string]struct {
		policy, status string
		want           bool
	}{
		"held at its floor":        {chain, `{desiredReplicas: 2, scalingLimited: true}`, false},
		"outside the schedule":     {chain, `{desiredReplicas: 10, lastAppliedPolicy: "Chain:default:Buffer"}`, true},
		"inside the schedule":      {chain, `{desiredReplicas: 10, lastAppliedPolicy: "Chain:weekend:Schedule"}`, false},
		"room for one more server": {rooms, `{desiredReplicas: 9}`, false},
		"room for half a server":   {rooms, `{desiredReplicas: 10}`, true},
		"a webhook":                {`{type: Webhook, webhook: {url: "https://example.com"}}`, `{desiredReplicas: 9}`, false},
		"not run yet":              {rooms, `null`, false},
	} {
		var a autoscaler
		if err := yaml.Unmarshal(fmt.Appendf(nil, `{spec: {policy: %s}, status: %s}`, c.policy, c.status), &a); err != nil {
			t.Fatal(err)
		}
		if got := a.atCeiling(fleet); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
