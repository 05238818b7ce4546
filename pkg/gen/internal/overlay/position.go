package overlay

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// sources holds the documents that a build read, by kind and name, resources before their patches.
type sources map[string]map[string][]*tree.Node

func indexSources(docs []*tree.Node) sources {
	s := sources{}
	for _, doc := range docs {
		kind, name := doc.Str("kind"), doc.Str("metadata", "name")
		if s[kind] == nil {
			s[kind] = map[string][]*tree.Node{}
		}
		s[kind][name] = append(s[kind][name], doc)
	}
	return s
}

// of returns the documents that an object was made from. A build may have
// added a prefix and a suffix to its name, and changed its namespace.
func (s sources) of(o *manifest.Object) []*tree.Node {
	best := o.Name
	if s[o.Kind][best] == nil {
		best = ""
		for name := range s[o.Kind] {
			if strings.Contains(o.Name, name) && (len(name) > len(best) || len(name) == len(best) && name < best) {
				best = name
			}
		}
	}
	docs := s[o.Kind][best]
	namespace := func(doc *tree.Node) string { return doc.Str("metadata", "namespace") }
	if !slices.ContainsFunc(docs, func(doc *tree.Node) bool { return namespace(doc) == o.Namespace }) {
		return docs
	}
	return slices.DeleteFunc(slices.Clone(docs), func(doc *tree.Node) bool {
		return namespace(doc) != "" && namespace(doc) != o.Namespace
	})
}

// position points n at the source that wrote it: the last one with the same
// value, else the first that has the field at all, else wherever its parent points.
func position(n *tree.Node, written []*tree.Node, parent diag.Pos) {
	n.Pos = parent
	for i, source := range written {
		if i == 0 || len(n.Kids) == 0 && source.Text == n.Text {
			n.Pos = source.Pos
		}
	}
	for _, kid := range n.Kids {
		var below []*tree.Node
		for _, source := range written {
			if match := counterpart(kid, source); match != nil {
				below = append(below, match)
			}
		}
		position(kid, below, n.Pos)
	}
}

// counterpart finds kid in another version of its parent. A patch may move named list items.
func counterpart(kid, source *tree.Node) *tree.Node {
	same, name := source.Get(kid.Key), kid.Str("name")
	if source.Kind != tree.List || name == "" || same.Str("name") == name {
		return same
	}
	if i := slices.IndexFunc(source.Kids, func(item *tree.Node) bool { return item.Str("name") == name }); i >= 0 {
		return source.Kids[i]
	}
	return nil
}
