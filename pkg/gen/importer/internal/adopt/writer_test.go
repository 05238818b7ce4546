package adopt

import "testing"

func TestWriterLaysValuesOutAsAPersonWould(t *testing.T) {
	w := &writer{}
	w.declare("A comment.", parse(t, `
ports: {game: {containerPort: 7777}}
args: [a, "\\(b)"]
env: {A: "1", "for": null}
"a.b": "one\ntwo"`)[0], "fleets", "my-game")
	const want = `// A comment.
fleets: "my-game": {
	ports: game: containerPort: 7777
	args: ["a", "\\(b)"]
	env: {
		A:     "1"
		"for": null
	}
	"a.b": """
		one
		two
		"""
}
`
	if got := string(w.formatted()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
