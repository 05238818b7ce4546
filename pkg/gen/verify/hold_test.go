package verify

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestAServerIsHeldForItsFleetsSoak(t *testing.T) {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/soak.cue", "package regions\n"+`fleets: game: {name: "arena", trialSoak: "2m"}`)
	gentest.Generate(t, p)
	m, _, err := p.Load()
	plan, _, readErr := readDeployment(p, must(m, err), nil)
	target := must(plan, readErr).Targets[0]
	for _, c := range []struct {
		fleet, image string
		want         time.Duration
	}{
		{"arena", "game:dev", 2 * time.Minute},
		{"not-in-the-input", "game:dev", 30 * time.Second},
		{"arena", "registry.k8s.io/pause:3.10", 0},
	} {
		var server agones.GameServerSpec
		server.Template.Spec.Containers = []corev1.Container{{Image: c.image}}
		if got := target.soak(c.fleet, server); got != c.want {
			t.Errorf("%s with %s is held for %s, want %s", c.fleet, c.image, got, c.want)
		}
	}
}
