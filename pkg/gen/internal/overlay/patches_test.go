package overlay

import (
	"strconv"
	"strings"
	"testing"
)

func TestLossesOfMergePatches(t *testing.T) {
	fleet := func(containers string) string {
		return head + "  template: {spec: {template: {spec: {containers: " + containers + "}}}}\n"
	}
	const full = "[{name: game, image: a, args: [x], env: [{name: A}, {name: B}]}, {name: logs, image: b}]"
	const imageOnly = "[{name: game, image: c}]"
	const containers = "/spec/template/spec/template/spec/containers"
	inline := func(list string) string { return "patches: [{patch: " + strconv.Quote(fleet(list)) + "}]" }
	for patches, want := range map[string]string{
		inline(imageOnly):                                                                         "game.args game.env logs",
		"patches: [{path: patch.yaml}]":                                                           "game.args game.env logs",
		"patchesStrategicMerge: [patch.yaml]":                                                     "game.args game.env logs",
		"patches: [{path: other.yaml, target: {kind: Fleet}}]":                                    "game.args game.env logs",
		inline(strings.Replace(full, ", {name: B}", "", 1)):                                       "game.env.B",
		inline(strings.Replace(full, "image: a", "image: c", 1)):                                  "",
		inline(strings.Replace(full, "[x]", "null", 1)):                                           "",
		"patches: [{target: {kind: Fleet}, patch: '- {op: remove, path: " + containers + "/1}'}]": "",
	} {
		objects, err := Build(folder(map[string]string{
			"kustomization.yaml": "resources: [fleet.yaml]\n" + patches, "fleet.yaml": fleet(full),
			"patch.yaml": fleet(imageOnly), "other.yaml": strings.Replace(fleet(imageOnly), "ranked", "any", 1),
		}), ".")
		if err != nil {
			t.Fatalf("%s: %v", patches, err)
		}
		var lost []string
		for _, loss := range objects[0].Losses {
			lost = append(lost, loss.Lost...)
		}
		if got := strings.Join(lost, " "); got != want {
			t.Errorf("%s: lost %q, want %q", patches, got, want)
		}
	}
}
