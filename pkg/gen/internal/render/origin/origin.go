// Package origin maps the fields of a rendered object back to the input that set them.
package origin

import (
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Func maps a field of a rendered object back to the input that set it. It returns the nearest input, and the
// part of the path that the input does not have. It runs only when there is a finding to place.
type Func func(tree.Path) (*tree.Node, tree.Path)

// Traced wraps an API struct as an object that knows its origin.
func Traced(typed any, from Func) *manifest.Object {
	o := manifest.FromTyped(typed)
	o.Origin = Blame(from)
	return o
}

// Blame picks, of several fields at fault, the one from the latest layer: the earlier ones were fine without it.
func Blame(from Func) func(...tree.Path) (*tree.Node, tree.Path) {
	return func(paths ...tree.Path) (*tree.Node, tree.Path) {
		blamed, rest := from(paths[0])
		for _, path := range paths[1:] {
			n, left := from(path)
			if len(left) == 0 && (model.LayerOf(n) > model.LayerOf(blamed) || len(rest) > 0) {
				blamed, rest = n, left
			}
		}
		return blamed, rest
	}
}

// below returns the origin of the part of an object that lies below a prefix.
func (o Func) below(prefix ...string) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) { return o(tree.Path(prefix).To(path...)) }
}

// Routes sends each path to the origin of its longest prefix. The keys are dotted paths, and "" matches every path.
type Routes map[string]Func

// Or returns the origin that follows the routes, and gives fallback for a path that has no route.
func (routes Routes) Or(fallback *tree.Node) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		for length := len(path); length >= 0; length-- {
			if to := routes[strings.Join(path[:length], ".")]; to != nil {
				return to(path[length:])
			}
		}
		return fallback, nil
	}
}

// At continues a path under some fields of the input.
func At(source *tree.Node, fields ...string) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) { return source.Nearest(tree.Path(fields).To(path...)) }
}

// Indexed continues a path that starts with an index into items. Later items belong to otherwise, which numbers them
// from zero.
func Indexed[T any](items []T, item func(T) Func, otherwise Func) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if len(path) > 0 {
			i, err := strconv.Atoi(path[0])
			if err == nil && i < len(items) {
				return item(items[i])(path[1:])
			}
			if err == nil {
				path = tree.Path{}.At(i - len(items)).To(path[1:]...)
			}
		}
		return otherwise(path)
	}
}

// Entry continues a path inside a keyed entry, whose key stands for its name and which may be a bare value.
func Entry(e model.Entry) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		path, _ = path.CutPrefix(tree.Path{"valueFrom"})
		if e.Source.Kind != tree.Map || e.Name == nil && slices.Equal(path, tree.Path{"name"}) {
			return e.Source, nil
		}
		return e.Source.Nearest(path)
	}
}

// Mapped follows a mapping table from a manifest back to the input. The origins in converted, by input field,
// take over inside the fields whose shape differs between the two.
func Mapped(fields mapping.Table, source *tree.Node, converted map[string]Func) Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		field, rest, found := fields.Find(path)
		switch inside := converted[field.Input.String()]; {
		case !found:
			return source, nil
		case inside != nil:
			return inside(rest)
		case field.Input[0] == "name":
			return Nearest(source, "name")(rest)
		}
		return At(source, field.Input...)(rest)
	}
}

// Nearest sends every path to one field of the input, or to its parent where the field is left to its default.
func Nearest(source *tree.Node, field ...string) Func {
	return func(tree.Path) (*tree.Node, tree.Path) {
		n, _ := source.Nearest(field)
		return n, nil
	}
}

// Metadata is the origin of the name, labels and annotations that source gives an object.
func Metadata(source *tree.Node) Func {
	return Mapped(mapping.Metadata, source, nil).below("metadata")
}

// Itself is the origin of a value that is rendered just as it was written.
func Itself(n *tree.Node) Func { return n.Nearest }
