package overlay

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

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
	docs := longestWithin(o.Name, s[o.Kind])
	namespace := func(doc *tree.Node) string { return doc.Str("metadata", "namespace") }
	if !slices.ContainsFunc(docs, func(doc *tree.Node) bool { return namespace(doc) == o.Namespace }) {
		return docs
	}
	return slices.DeleteFunc(slices.Clone(docs), func(doc *tree.Node) bool {
		return namespace(doc) != "" && namespace(doc) != o.Namespace
	})
}

// longestWithin returns the documents of the longest name that is a part of a built object's name.
func longestWithin(built string, byName map[string][]*tree.Node) []*tree.Node {
	for length := min(len(built), validation.DNS1123SubdomainMaxLength); length > 0; length-- {
		for start := 0; start+length <= len(built); start++ {
			if docs := byName[built[start:start+length]]; docs != nil {
				return docs
			}
		}
	}
	return byName[""]
}

// generated returns a stand-in for each ConfigMap and Secret that a kustomization generates, at the generator's line.
func generated(kustomization *tree.Node) []*tree.Node {
	var docs []*tree.Node
	for _, generator := range [][2]string{{"configMapGenerator", "ConfigMap"}, {"secretGenerator", "Secret"}} {
		for _, entry := range kustomization.Get(generator[0]).Children() {
			doc := &tree.Node{Kind: tree.Map, Pos: entry.Pos}
			doc.Default(generator[1], "kind")
			doc.Default(entry.Str("name"), "metadata", "name")
			docs = append(docs, doc)
		}
	}
	return docs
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
	if source == nil || source.Kind != tree.List || name == "" || same.Str("name") == name {
		return same
	}
	if i := slices.IndexFunc(source.Kids, func(item *tree.Node) bool { return item.Str("name") == name }); i >= 0 {
		return source.Kids[i]
	}
	return nil
}
