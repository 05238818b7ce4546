package capacity

import (
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	docs, err := tree.ParseYAML("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	value := new(T)
	if problems := tree.Decode(docs[0], value); len(problems) > 0 {
		t.Fatal(problems[0].Message)
	}
	return value
}

func TestSize(t *testing.T) {
	const (
		small   = `type: Buffer, buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 10}`
		large   = `type: Buffer, buffer: {bufferSize: 20, minReplicas: 20, maxReplicas: 80}`
		weekend = `id: weekend, type: Schedule, schedule: {
			between: {start: "2020-01-01T00:00:00Z", end: "2031-01-01T00:00:00Z"},
			activePeriod: {timezone: America/New_York, startCron: "0 17 * * 5", duration: 55h}, policy: {` + large + `}}`
		chain = `type: Chain, chain: [{` + weekend + `}, {id: fallback, ` + small + `}]`
	)
	quiet, busy := size{"buffer", 2, 10, 2, false}, size{"weekend", 20, 80, 20, false}
	fleet := decode[agones.Fleet](t,
		`spec: {template: {spec: {counters: {rooms: {capacity: 4}, half: {capacity: 4, count: 2}}, lists: {seats: {}}}}}`)
	for _, tc := range []struct {
		name, policy, at string
		want             size
	}{
		{
			"a buffer with no minimum", `type: Buffer, buffer: {bufferSize: 3, maxReplicas: 9}`, "",
			size{"buffer", 3, 9, 3, false},
		},
		{
			"a share", `type: Buffer, buffer: {bufferSize: 25%, minReplicas: 2, maxReplicas: 50}`, "",
			size{"buffer", 2, 50, 13, false},
		},
		{
			"a counter", `type: Counter, counter: {key: rooms, bufferSize: 5, minCapacity: 9, maxCapacity: 83}`, "",
			size{"counter", 3, 20, 2, false},
		},
		{
			"a counter that starts half full", `type: Counter, counter: {key: half, bufferSize: 8, maxCapacity: 80}`, "",
			size{"counter", 4, 20, 4, false},
		},
		{
			"a list of the default capacity", `type: List, list: {key: seats, bufferSize: 10, maxCapacity: 5000}`, "",
			size{"list", 1, 5, 1, false},
		},
		{"a webhook", `type: Webhook, webhook: {url: "https://a.example.com"}`, "", size{policy: "webhook", open: true}},
		{"every schedule", chain, "", size{"weekend", 2, 80, 20, false}},
		{"Friday in summer, just before", chain, "2030-06-07T20:58:00Z", quiet},
		{"Friday in summer", chain, "2030-06-07T21:00:00Z", busy},
		{"the same hour in winter", chain, "2030-01-04T21:00:00Z", quiet},
		{"the last minute", chain, "2030-06-10T03:59:00Z", busy},
		{"the end", chain, "2030-06-10T04:00:00Z", quiet},
		{"past its dates", chain, "2031-06-07T12:00:00Z", quiet},
		{
			"a lone schedule that is off", `type: Chain, chain: [{` + weekend + `}]`, "2030-06-04T12:00:00Z",
			size{policy: "no schedule", open: true},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var at *time.Time
			if parsed, err := time.Parse(time.RFC3339, tc.at); err == nil {
				at = &parsed
			}
			r := Rendered{Sizings: fleet.Sizings(decode[agones.Policy](t, "{"+tc.policy+"}"))}
			if got := r.sizeAt(at); got != tc.want {
				t.Errorf("got %+v, want %+v", got, tc.want)
			}
		})
	}
}

func TestPerServer(t *testing.T) {
	const game = `{name: game, resources: {requests: {cpu: 500m}, limits: {cpu: "2", memory: 1Gi}}}`
	for _, tc := range []struct {
		name, pod string
		want      Usage
	}{
		{"a limit stands for a missing request", `containers: [` + game + `]`, Usage{1, 530, 1 << 30, 1}},
		{
			"sidecars of both kinds",
			`containers: [` + game + `,
				{name: a, ports: [{containerPort: 1, hostPort: 1}], resources: {requests: {cpu: 100m}}}],
			initContainers: [{name: b, restartPolicy: Always, resources: {requests: {memory: 1Gi}}}]`,
			Usage{1, 630, 2 << 30, 2},
		},
		{
			"a larger init container",
			`containers: [` + game + `], initContainers: [{name: b, resources: {requests: {cpu: "1", memory: 1Mi}}}]`,
			Usage{1, 1030, 1 << 30, 1},
		},
	} {
		server := decode[agones.GameServerSpec](t,
			`{ports: [{protocol: TCPUDP}, {portPolicy: None}], template: {spec: {`+tc.pod+`}}}`)
		if got, _ := perServer(server, manifest.Chart{}.SDKResources()); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", tc.name, got, tc.want)
		}
	}
}
