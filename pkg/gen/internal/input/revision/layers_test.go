package revision_test

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/tree"
)

func freeze(t *testing.T, input string) *revision.Revision {
	t.Helper()
	docs, err := tree.ParseYAML("input.yaml", []byte(input))
	if err != nil {
		t.Fatal(err)
	}
	return revision.Freeze(docs[0], nil)
}

func TestEveryFieldOfATemplateIsFrozen(t *testing.T) {
	for collection, table := range map[string]mapping.Table{"fleets": mapping.Fleet, "services": mapping.Service} {
		for _, field := range table {
			if strings.HasPrefix(field.Manifest.String(), "spec.template") && !revision.IsFrozen(collection, field.Input[0]) {
				t.Errorf("%s of %s ends in a template, and is not frozen", field.Input, collection)
			}
		}
	}
}

func TestWhichEditsMakeAnotherRevision(t *testing.T) {
	const game = `fleets: {game: {image: "a:1", env: {A: "1", B: "2"}, replicas: 2}}`
	edit := func(old, replacement string) string { return strings.Replace(game, old, replacement, 1) }
	const prod = "\nenvironments: {prod: {%}}"
	in := func(text string) string { return game + strings.Replace(prod, "%", text, 1) }
	empty := strings.Replace(prod, "%", "", 1)
	before := freeze(t, game+empty)
	for input, want := range map[string]string{
		edit("replicas: 2", "replicas: 3, state: draining") + empty:     "",
		`fleets: {game: {env: {A: "1", B: "2"}, image: "a:1"}}` + empty: "",
		in(`wave: 2, fleets: {game: {replicas: 9}}`):                    "",
		edit(`A: "1", B: "2"`, `B: "2", A: "1"`) + empty:                "fleets.game.env",
		edit(`, B: "2"`, "") + empty:                                    "fleets.game.env.B",
		in(`fleets: {game: {args: [x]}}`):                               "environments.prod.fleets.game",
		in(`nodeSelector: {pool: a}`):                                   "environments.prod.nodeSelector.pool",
	} {
		after, got := freeze(t, input), ""
		for _, e := range after.EditsSince(before, "prod") {
			got += e.Path
		}
		if got != want || (after.Name == before.Name) != (want == "") {
			t.Errorf("%s\ngives the edits %q and the names %s and %s, want %q", input, got, before.Name, after.Name, want)
		}
	}
}
