package adopt

import (
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/tree"
)

func newMap() *tree.Node         { return &tree.Node{Kind: tree.Map} }
func text(s string) *tree.Node   { return &tree.Node{Kind: tree.String, Text: s} }
func null() *tree.Node           { return &tree.Node{Kind: tree.Null} }
func isMap(n *tree.Node) bool    { return n != nil && n.Kind == tree.Map }
func boolean(on bool) *tree.Node { return tree.Encode(on) }

func keyOf(n *tree.Node) string { return n.Key }

func newList(items ...*tree.Node) *tree.Node {
	list := &tree.Node{Kind: tree.List}
	for _, item := range items {
		list.Add(item)
	}
	return list
}

// put sets a value at a path, making the structs on the way. It does nothing with a nil value.
func put(m, value *tree.Node, path ...string) {
	if value == nil {
		return
	}
	last := len(path) - 1
	for _, key := range path[:last] {
		if !isMap(m.Get(key)) {
			put(m, &tree.Node{Kind: tree.Map, Pos: value.Pos}, key)
		}
		m = m.Get(key)
	}
	i := slices.IndexFunc(m.Kids, func(kid *tree.Node) bool { return kid.Key == path[last] })
	value.Key, value.Parent = path[last], m
	if i >= 0 {
		m.Kids[i] = value
	} else {
		m.Kids = append(m.Kids, value)
	}
}

// take removes the field at a path and returns it, or nil.
// Converting takes each field that has a short form, so the fields that remain in an object have none.
func take(m *tree.Node, path ...string) *tree.Node {
	parent, n := m.Get(path[:len(path)-1]...), m.Get(path...)
	if n == nil || !isMap(parent) {
		return nil
	}
	parent.Kids = slices.DeleteFunc(parent.Kids, func(kid *tree.Node) bool { return kid == n })
	return n
}

// takeIf removes a scalar that only spells out its default.
func takeIf(m *tree.Node, value string, path ...string) {
	if m.Has(path...) && m.Str(path...) == value {
		take(m, path...)
	}
}

// move hands fields from one struct to another under the same names.
func move(to, from *tree.Node, keys ...string) {
	for _, key := range keys {
		put(to, take(from, key), key)
	}
}

// nonEmpty returns n, or nil if it holds nothing.
func nonEmpty(n *tree.Node) *tree.Node {
	if len(n.Children()) == 0 {
		return nil
	}
	return n
}

// trim removes the struct at a path if it is empty, and likewise each one above it.
func trim(m *tree.Node, path ...string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if n := m.Get(path...); isMap(n) && len(n.Kids) == 0 {
			take(m, path...)
		}
	}
}

// each visits the nodes that a path leads to, in which * stands for any key.
func each(n *tree.Node, path tree.Path, visit func(*tree.Node)) {
	switch {
	case n == nil:
	case len(path) == 0:
		visit(n)
	case path[0] == "*":
		for _, kid := range n.Kids {
			each(kid, path[1:], visit)
		}
	default:
		each(n.Get(path[0]), path[1:], visit)
	}
}

// unique returns the first of name, name-2, name-3… that is free.
func unique(name string, taken func(string) bool) string {
	key := name
	for i := 2; taken(key); i++ {
		key = name + "-" + strconv.Itoa(i)
	}
	return key
}

// holdsAll reports whether every field of part is in whole, with the same value.
func holdsAll(whole, part *tree.Node) bool {
	return !slices.ContainsFunc(part.Children(), func(kid *tree.Node) bool { return !tree.Equal(kid, whole.Get(kid.Key)) })
}
