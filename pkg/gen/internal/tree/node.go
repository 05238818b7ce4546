// Package tree holds JSON-shaped data that keeps its key order and remembers
// where each value was written. CUE input and YAML manifests both become trees,
// so one decoder reports mistakes in either at the user's own line.
package tree

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
)

// Kind is the JSON type of a node.
type Kind uint8

// Invalid stands in for a value whose mistake has already been reported.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
	Invalid
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a number", "a string", "a list", "a struct", "invalid"}[k]
}

// Node is one value. Methods that only read accept a nil node, which is an absent value.
type Node struct {
	Kind Kind
	// Key is the field name in a Map parent, or the decimal index in a List parent.
	Key string
	// Text is a scalar's value: the string itself, or the JSON spelling of anything else.
	Text string
	Kids []*Node
	// Parent is the node this one was written under. Merging does not change it.
	Parent *Node
	// Alias is the node that this one stands for, where merging put a value under another key.
	Alias *Node
	// Pos is where the field's name, or the list item, was written.
	Pos diag.Pos
}

// Add appends a child, naming it by its index if n is a list, and returns the child.
func (n *Node) Add(kid *Node) *Node {
	if n.Kind == List {
		kid.Key = strconv.Itoa(len(n.Kids))
	}
	kid.Parent = n
	n.Kids = append(n.Kids, kid)
	return kid
}

// Get returns the node at a path below n, or nil.
func (n *Node) Get(path ...string) *Node {
	if node, rest := n.Nearest(path); len(rest) == 0 {
		return node
	}
	return nil
}

// Nearest follows path as far as it exists, and returns that node and what is left of the path.
func (n *Node) Nearest(path Path) (*Node, Path) {
	for n != nil && len(path) > 0 {
		i := slices.IndexFunc(n.Kids, func(kid *Node) bool { return kid.Key == path[0] })
		if i < 0 {
			break
		}
		n, path = n.Kids[i], path[1:]
	}
	return n, path
}

// Has reports whether there is a value other than null at a path below n.
func (n *Node) Has(path ...string) bool {
	node := n.Get(path...)
	return node != nil && node.Kind != Null
}

// Str returns the text of the scalar at a path below n, or "".
func (n *Node) Str(path ...string) string {
	if node := n.Get(path...); node != nil && node.Kind != Null {
		return node.Text
	}
	return ""
}

// Children returns the fields of a Map or the items of a List.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Keys returns the names of n's children, in order.
func (n *Node) Keys() []string {
	keys := make([]string, len(n.Children()))
	for i, kid := range n.Children() {
		keys[i] = kid.Key
	}
	return keys
}

// Path returns where n was written, from the root of its document.
func (n *Node) Path() Path {
	if n != nil && n.Alias != nil {
		return n.Alias.Path()
	}
	var path Path
	for ; n != nil && n.Parent != nil; n = n.Parent {
		path = append(path, n.Key)
	}
	slices.Reverse(path)
	return path
}

// Finding reports a rule at the place where n was written.
func (n *Node) Finding(rule diag.Rule, message string) diag.Finding {
	return rule.At(n.Pos, n.Path().String(), message)
}

// Walk calls visit on n and, while visit returns true, on everything below it.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// Valid reports whether nothing at or below n is Invalid.
func (n *Node) Valid() bool {
	return n == nil || n.Kind != Invalid && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.Valid() })
}

// Equal reports whether two trees hold the same data. The order of fields does not count.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Text != b.Text || len(a.Kids) != len(b.Kids) {
		return false
	}
	for i, kid := range a.Kids {
		other := b.Kids[i]
		if other.Key != kid.Key {
			other = b.Get(kid.Key)
		}
		if !Equal(kid, other) {
			return false
		}
	}
	return true
}

// Default sets a string at a path below n, unless something is there, and returns
// what is there then. It returns nil if a value on the way is not a struct.
func (n *Node) Default(text string, path ...string) *Node {
	node, rest := n.Nearest(path)
	for i, key := range rest {
		if node.Kind != Map {
			return nil
		}
		node = node.Add(&Node{Kind: Map, Key: key, Pos: node.Pos})
		if i == len(rest)-1 {
			node.Kind, node.Text = String, text
		}
	}
	return node
}

// RepeatedKeys returns each field at or below n whose name an earlier sibling already has.
func (n *Node) RepeatedKeys() []*Node {
	var repeated []*Node
	seen := map[string]*Node{} // by key, the Map in which it was last seen
	n.Walk(func(parent *Node) bool {
		if parent.Kind == Map && len(parent.Kids) > 1 {
			for _, kid := range parent.Kids {
				if seen[kid.Key] == parent {
					repeated = append(repeated, kid)
				}
				seen[kid.Key] = parent
			}
		}
		return true
	})
	return repeated
}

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

// vastExponent matches numbers that the library would spend minutes writing out in full.
var vastExponent = regexp.MustCompile(`[eE][-+]?0*[1-9][0-9]{3}`)

// Quantity reads n, which may be nil, as a Kubernetes quantity.
func (n *Node) Quantity() (q resource.Quantity, ok bool) {
	if vastExponent.MatchString(n.Str()) {
		return q, false
	}
	q, err := resource.ParseQuantity(n.Str())
	return q, err == nil
}
