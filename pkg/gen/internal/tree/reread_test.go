package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// withPositions writes down every value of some documents, and where it stands.
func withPositions(docs []*Node) string {
	var text strings.Builder
	for _, doc := range docs {
		doc.Walk(func(n *Node) bool {
			fmt.Fprintf(&text, "%q %d %q %s\n", n.Path(), n.Kind, n.Text, n.Pos)
			return true
		})
	}
	return text.String()
}

// rereadsRightly reports whether Reread takes a text, and fails the test if it then differs from ParseYAML.
func rereadsRightly(t *testing.T, text string) bool {
	t.Helper()
	got, ok := Reread("f", text)
	want, err := ParseYAML("f", []byte(text))
	if ok && (err != nil || withPositions(got) != withPositions(want)) {
		t.Fatalf("%s\ngave\n%s\nwant %v\n%s", text, withPositions(got), err, withPositions(want))
	}
	return ok
}

func TestRereadAgreesWithTheLibraryOrGivesUp(t *testing.T) {
	taken, insertions := 0, []string{"", " ", "\n", "- ", ":", "#"}
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := "# A comment.\n" + string(randomNode(random, 4).YAML())
		if rereadsRightly(t, text) {
			taken++
		}
		cut := random.IntN(len(text))
		rereadsRightly(t, text[:cut]+insertions[random.IntN(len(insertions))]+text[cut+random.IntN(2):])
		lines := strings.SplitAfter(text, "\n")
		comment := strings.Repeat(" ", random.IntN(5)) + "# A comment.\n"
		rereadsRightly(t, strings.Join(slices.Insert(lines, random.IntN(len(lines)), comment), ""))
	}
	if taken < 200 {
		t.Errorf("Reread took only %d of the texts", taken)
	}
}

func TestRereadTakesWhatManifestsHold(t *testing.T) {
	const text = `a:
  b:
  # 1
  - c: |
      two

      lines
    d: []
# 2
  - - 1
    - "no"
  - key:
      e: {}
---
f: null
`
	if !rereadsRightly(t, text) {
		t.Error("Reread gave up")
	}
}
