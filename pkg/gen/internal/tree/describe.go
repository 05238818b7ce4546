package tree

import (
	"fmt"
	"strconv"
)

// Describe names a value briefly, for a message.
func (n *Node) Describe() string {
	switch n.Kind {
	case String:
		if len(n.Text) > 100 {
			return fmt.Sprintf("%.80q…", n.Text)
		}
		return strconv.Quote(n.Text)
	case Int, Float:
		return "the number " + n.Text
	case Bool:
		return "the boolean " + n.Text
	default:
		return n.Kind.String()
	}
}

// RemedyFor says how to rewrite n as the wanted kind.
func (n *Node) RemedyFor(want Kind) string {
	_, notNumber := strconv.ParseFloat(n.Text, 64)
	switch {
	case want == String && (n.Kind == Int || n.Kind == Float || n.Kind == Bool):
		return "quote it, so that it stays text exactly as you wrote it"
	case n.Kind == String && (want == Int || want == Float) && notNumber == nil,
		n.Kind == String && want == Bool && (n.Text == "true" || n.Text == "false"):
		return "remove the quotes"
	case want == List && n.Kind != Map:
		return "write it as a list: [ … ]"
	}
	return "write " + want.String() + " here"
}
