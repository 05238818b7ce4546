package tree

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func randomNode(random *rand.Rand, depth int) *Node {
	texts := []string{
		"", "a", "no", "012", "null", "? a", "- a", "a: b", " a ", "#", "'", `"`, "é", "\t", "\x00", "a\u2028b", "a null",
		"two\nlines", "ends\n", "ends twice\n\n", "  indented\nblock", "a\n\n b \n", "\n",
		strings.Repeat("long words ", 12) + "end", strings.Repeat("it's: \t", 20), strings.Repeat("k", 140),
	}
	pick := func() string { return texts[random.IntN(len(texts))] }
	switch choice := random.IntN(10); {
	case depth > 0 && choice < 6:
		n := &Node{Kind: []Kind{List, Map}[choice%2]}
		for range random.IntN(4) {
			kid := randomNode(random, depth-1)
			kid.Key = pick()
			n.Add(kid)
		}
		return n
	case choice == 6:
		return []*Node{{}, {Kind: Bool, Text: "true"}, {Kind: Int, Text: "7"}, {Kind: Float, Text: "0.5"}}[random.IntN(4)]
	}
	return &Node{Kind: String, Text: pick()}
}

func TestYAMLIsWhatTheLibraryWritesInOneCall(t *testing.T) {
	for seed := range uint64(1500) {
		n := randomNode(rand.New(rand.NewPCG(seed, 0)), 5)
		if got, want := string(n.YAML()), string(marshal(n.yamlValue())); got != want {
			t.Fatalf("seed %d:\n%s\nwant\n%s", seed, got, want)
		}
	}
}
