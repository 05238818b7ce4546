package kubeschema

import (
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// CrossFieldRule tests a struct's fields against each other, wherever its type is used. It returns the dotted path
// of the field at fault and what is wrong, or an empty message. The fields have the right types, but may be absent.
type CrossFieldRule func(n *tree.Node) (at, message string)

// given reports whether a field is set to something other than an empty string or an empty list.
func given(n *tree.Node, dotted string) bool {
	field := n.Get(strings.Split(dotted, ".")...)
	return Present(field, true) && (field.Kind != tree.List || len(field.Kids) > 0)
}

// texts returns the items of a list of scalars.
func texts(list *tree.Node) []string {
	var items []string
	for _, item := range list.Children() {
		items = append(items, item.Text)
	}
	return items
}

// number returns a whole number, or 0 if it is absent.
func number(n *tree.Node, path ...string) int64 {
	value, _ := strconv.ParseInt(n.Str(path...), 10, 64)
	return value
}

func exclusive(a, b string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if has(n, b) && given(n, a) && given(n, b) {
			return b, a + " and " + b + " cannot both be set"
		}
		return "", ""
	}
}

func needs(a, dotted string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if has(n, a) && given(n, a) && !given(n, dotted) {
			return a, a + " needs " + dotted
		}
		return "", ""
	}
}

// needsValue allows a field only where another has the given value.
func needsValue(a, b, value string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if has(n, a) && n.Str(b) != value {
			return a, a + " needs " + b + ": " + value
		}
		return "", ""
	}
}

func someOf(names ...string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if slices.ContainsFunc(names, func(name string) bool { return given(n, name) }) {
			return "", ""
		}
		return names[0], "one of these is required: " + strings.Join(names, ", ")
	}
}

// oneBlock allows at most one field that is an object, apart from those named.
func oneBlock(subject string, except ...string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		first := ""
		for _, kid := range n.Kids {
			if kid.Kind != tree.Map || slices.Contains(except, kid.Key) {
				continue
			}
			if first != "" {
				return kid.Key, subject + " cannot be both " + first + " and " + kid.Key
			}
			first = kid.Key
		}
		return "", ""
	}
}

// namedWhenSeveral requires a name of each port, where there are several.
func namedWhenSeveral(n *tree.Node) (string, string) {
	ports := n.Get("ports").Children()
	for _, port := range ports {
		if len(ports) > 1 && !has(port, "name") {
			return "ports." + port.Key + ".name", "where there are several ports, each needs a name"
		}
	}
	return "", ""
}

func positive(name string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if q, ok := n.Get(name).Quantity(); ok && q.Sign() <= 0 {
			return name, name + " must be above 0"
		}
		return "", ""
	}
}

func notNegative(name string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if q, ok := n.Get(name).Quantity(); ok && q.Sign() < 0 {
			return name, name + " is negative"
		}
		return "", ""
	}
}
