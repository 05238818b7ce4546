package agones

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const written = `
metadata: {labels: {mode: ranked}}
spec:
  ports: [{name: game, containerPort: 7777}]
  counters: {rooms: {}}
  lists: {players: {}}
  template:
    spec:
      containers:
      - name: game
        image: game:1
        args: [a, b]
        env: [{name: EMPTY}]
        readinessProbe: {tcpSocket: {port: 80}}
        resources: {requests: {cpu: 500m, memory: 1Gi}}
`

func parseTemplate(t *testing.T, text string) (template GameServerTemplateSpec) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &template); err != nil {
		t.Fatal(err)
	}
	return template
}

func TestDigestChangesExactlyWhenAgonesRolls(t *testing.T) {
	for _, c := range []struct {
		old, new string
		rolls    bool
	}{
		{"500m", `"0.5"`, false},
		{"500m", "5e-1", false},
		{"1Gi", "1024Mi", false},
		{"1Gi", `"1073741824"`, false},
		{"1Gi", "1.0Gi", false},
		{"{name: EMPTY}", `{name: EMPTY, value: ""}`, false},
		{"rooms: {}", "rooms: {count: 0, capacity: 1000}", false},
		{"players: {}", "players: {capacity: 1000, values: []}", false},
		{"  template:\n", "  immutableReplicas: 1\n  health: {disabled: false}\n  sdkServer: {}\n" +
			"  template:\n    metadata: {creationTimestamp: null, labels: {}}\n", false},
		{"args:", "command: []\n        args:", false},

		{"game:1", "game:2", true},
		{"1Gi", "1G", true},
		{"[a, b]", "[b, a]", true},
		{"[a, b]", `[a, b, ""]`, true},
		{"mode: ranked", `mode: ranked, extra: ""`, true},
		{"rooms: {}", "rooms: {capacity: 0}", true},
		{"port: 80", `port: "80"`, true},
		{"7777", "7777, portPolicy: Dynamic", true},
		{"args:", "securityContext: {}\n        args:", true},
		{"      containers:", "      terminationGracePeriodSeconds: 0\n      containers:", true},
		{"cpu: 500m", `cpu: 500m, ephemeral-storage: "0"`, true},
	} {
		edited := parseTemplate(t, strings.Replace(written, c.old, c.new, 1))
		rolls := edited.Digest() != parseTemplate(t, written).Digest()
		if rolls != c.rolls || !strings.Contains(written, c.old) {
			t.Errorf("%q to %q: digest changed = %t, want %t", c.old, c.new, rolls, c.rolls)
		}
	}
}

// A hook image may be older or newer than the fleetgen that wrote its Job.
func TestDigestIsTheSameInEveryRelease(t *testing.T) {
	template := parseTemplate(t, written)
	if got, want := template.Digest(), "772fdf06d5deed3b"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
	if template.Spec.Counters["rooms"].Capacity != nil {
		t.Error("Digest changed its template")
	}
}
