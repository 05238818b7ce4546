package overlay

import (
	"cmp"
	"slices"
	"strings"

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

// noteSettings records where a kustomization sets values without a patch.
func (f *files) noteSettings(kustomization *tree.Node) {
	for _, field := range []string{"replicas", "images", "labels", "commonLabels", "commonAnnotations"} {
		kustomization.Get(field).Walk(func(n *tree.Node) bool {
			if _, known := f.settings[n.Text]; !known && n.Text != "" && n.Key != "name" {
				f.settings[n.Text] = n.Pos
			}
			return true
		})
	}
}

// locate gives every value of a built object the position that set it, given the documents that have its name.
func (f *files) locate(o *manifest.Object, written []*tree.Node) {
	var operations []*tree.Node
	for _, one := range f.patches.on(o) {
		if one.doc.Kind == tree.List {
			operations = append(operations, one.doc.Kids...)
		} else {
			written = append(slices.Clip(written), one.doc)
		}
	}
	f.position(o.Node, written, f.root)
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for _, operation := range operations {
		steps := strings.Split(operation.Str("path"), "/")[1:]
		for i := range steps {
			steps[i] = unescape.Replace(steps[i])
		}
		n, rest := o.Node.Nearest(steps)
		switch value := operation.Get("value"); {
		case operation.Str("op") == "test":
		case len(rest) == 0:
			claim(n, value)
		case len(rest) == 1 && operation.Str("op") == "remove":
			n.Pos = operation.Pos // A missing field is reported at its parent.
		case slices.Equal(rest, tree.Path{"-"}):
			for _, item := range n.Kids {
				if tree.Equal(item, value) {
					claim(item, value)
				}
			}
		}
	}
}

// claim gives the position of a JSON patch's value to each part of n that still equals the value.
func claim(n, value *tree.Node) {
	if tree.Equal(n, value) {
		n.Pos = value.Pos
	}
	for _, kid := range n.Kids {
		if part := counterpart(kid, value); part != nil {
			claim(kid, part)
		}
	}
}

// position points n at the source that wrote it. That is the last source with the same value, or else a setting of a
// kustomization with that value, or else the first source that has the field. Failing those, n points at parent.
func (f *files) position(n *tree.Node, written []*tree.Node, parent diag.Pos) {
	n.Pos = parent
	if len(written) > 0 {
		n.Pos = written[0].Pos
	}
	if len(n.Kids) == 0 {
		tag := n.Text[strings.LastIndexByte(n.Text, ':')+1:]
		n.Pos = cmp.Or(f.settings[n.Text], f.settings[tag], n.Pos)
		for _, source := range written {
			if source.Text == n.Text {
				n.Pos = source.Pos
			}
		}
	}
	for _, kid := range n.Kids {
		var below []*tree.Node
		for _, source := range written {
			if match := counterpart(kid, source); match != nil {
				below = append(below, match)
			}
		}
		f.position(kid, below, n.Pos)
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
