package edit

import (
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

// DiffersOnlyBy reports whether the changes, and nothing else, turn one evaluated input into another.
func DiffersOnlyBy(before, after *tree.Node, changes []Change) bool {
	want, got := before.Clone(), after.Clone()
	for _, c := range changes {
		c.applyTo(want)
	}
	for _, c := range changes {
		pruneEmpty(want, c.Path)
		pruneEmpty(got, c.Path)
	}
	return tree.Equal(want, got)
}

func (c Change) applyTo(n *tree.Node) {
	if c.Delete {
		detach(n.Get(c.Path...))
		return
	}
	for _, key := range c.Path {
		n.Kind = tree.Map
		if n.Get(key) == nil {
			n.Add(&tree.Node{Key: key})
		}
		n = n.Get(key)
	}
	n.Kind, n.Text = tree.String, c.Value
}

// pruneEmpty takes out the empty structs on the way to a path, which an edit may or may not leave behind.
func pruneEmpty(root *tree.Node, path tree.Path) {
	n, _ := root.Nearest(path[:len(path)-1])
	for ; n != root && n.Kind >= tree.List && len(n.Kids) == 0; n = n.Parent {
		detach(n)
	}
}

func detach(n *tree.Node) {
	if n == nil {
		return
	}
	siblings := slices.DeleteFunc(n.Parent.Kids, func(kid *tree.Node) bool { return kid == n })
	n.Parent.Kids = nil
	for _, kid := range siblings {
		n.Parent.Add(kid) // numbers a list's items again
	}
}
