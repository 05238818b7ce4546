package promote

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

// plan promotes to wave 1, and returns the image of the fleet ranked in eu, with why it was skipped. If the promotion
// is refused, it returns the reason.
func plan(t *testing.T, input string, options Options) string {
	t.Helper()
	p := gentest.Project(t, map[string]string{"project.cue": `package regions
		project: {name: "arena", git: url: "https://git.example.com/arena.git", hookImage: "r.example.com/fleetgen:1"}
		fleets: [string]: ports: game: containerPort: 7777
		fleets: ranked: image: "r.example.com/arena/server:1"
		regions: [Name=string]: clusters: main: server: "https://\(Name).example.com"
		regions: {staging: wave: 0, eu: wave: 1}
		` + input})
	options.Where.Wave = new(1)
	result, err := Run(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	if result.Findings.HasErrors() {
		return result.Findings[0].Message
	}
	got := strings.Join(gentest.Build(t, p).Model.Region("eu").Images("ranked"), " ")
	for _, move := range result.Moves {
		if move.Workload == "ranked" && move.Skipped != "" {
			got += " skipped: " + move.Skipped
		}
	}
	return got
}

func TestWhichImageAContainerGets(t *testing.T) {
	image := func(region, name string) string {
		return "regions: " + region + `: fleets: ranked: image: "` + name + "\"\n"
	}
	all, named := Options{From: "staging"}, Options{From: "staging", Workload: "ranked"}
	const twoModes = `regions: staging: fleets: {
		ranked: state: "absent"
		a: image: "r.example.com/arena/server:2"
		b: image: "r.example.com/arena/server:3"
	}
	`
	for name, c := range map[string]struct {
		input   string
		options Options
		want    string
	}{
		"staging has its own registry": {image("staging", "dev.example.com/server:2"), all, "r.example.com/arena/server:2"},
		"its own folder in one registry": {
			image("staging", "r.example.com/staging/server:2"), named, "r.example.com/arena/server:2",
		},
		"a renamed repository, by name": {
			image("staging", "r.example.com/arena/game:2"), named, "r.example.com/arena/game:2",
		},
		"a renamed repository, unnamed": {image("staging", "r.example.com/arena/game:2"), all, "arena/server:1"},
		"renamed, in another registry":  {image("staging", "dev.example.com/game:2"), named, "never moves it"},
		"Docker Hub's short name": {
			image("eu", "arena/server:1"), Options{Images: []string{"docker.io/arena/server:2"}}, "arena/server:2",
		},
		"another team's server": {
			`services: web: image: "r.example.com/web/server:1"`,
			Options{Images: []string{"r.example.com/web/server:2"}}, "arena/server:1",
		},
		"a digest alone": {
			"", Options{Workload: "ranked", Tag: "sha256:" + strings.Repeat("a", 64)}, "r.example.com/arena/server@sha256:a",
		},
		"staging runs two builds":   {twoModes, all, "arena/server:1"},
		"and one of them is frozen": {twoModes + `regions: staging: fleets: a: frozen: true`, all, "arena/server:3"},
		"frozen on one cluster": {
			image("staging", "r.example.com/arena/server:2") +
				`regions: eu: clusters: old: {server: "https://old.example.com", fleets: ranked: frozen: true}`, all, "frozen",
		},
	} {
		if got := plan(t, c.input, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
