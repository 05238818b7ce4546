package render

import (
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// An origin maps a field of a rendered object back to the input that set it. It returns the nearest input, and the
// part of the path that the input does not have. It runs only when there is a finding to place.
type origin func(tree.Path) (*tree.Node, tree.Path)

// traced wraps an API struct as an object that knows its origin.
func traced(typed any, from origin) *manifest.Object {
	o := manifest.FromTyped(typed)
	o.Origin = blame(from)
	return o
}

// blame picks, of several fields at fault, the one from the latest layer: the earlier ones were fine without it.
func blame(from origin) func(...tree.Path) (*tree.Node, tree.Path) {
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
func (o origin) below(prefix ...string) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) { return o(tree.Path(prefix).To(path...)) }
}

// routes sends each path to the first origin whose prefix it has.
type routes []route

type route struct {
	prefix string
	to     origin
}

func (rs routes) origin(fallback *tree.Node) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		for _, r := range rs {
			if rest, ok := path.CutPrefix(tree.ParsePath(r.prefix)); ok {
				return r.to(rest)
			}
		}
		return fallback, nil
	}
}

// at continues a path under some fields of the input.
func at(source *tree.Node, fields ...string) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) { return source.Nearest(tree.Path(fields).To(path...)) }
}

// indexed continues a path that starts with an index into items. Later items belong to otherwise, which numbers them
// from zero.
func indexed[T any](items []T, item func(T) origin, otherwise origin) origin {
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

// entry continues a path inside a keyed entry, whose key stands for its name and which may be a bare value.
func entry(e model.Entry) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		path, _ = path.CutPrefix(tree.Path{"valueFrom"})
		if e.Source.Kind != tree.Map || e.Name == nil && slices.Equal(path, tree.Path{"name"}) {
			return e.Source, nil
		}
		return e.Source.Nearest(path)
	}
}

// mapped follows a mapping table from a manifest back to the input. The origins in converted, by input field,
// take over inside the fields whose shape differs between the two.
func mapped(fields mapping.Table, source *tree.Node, converted map[string]origin) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		field, rest, found := fields.Find(path)
		switch inside := converted[field.Input.String()]; {
		case !found:
			return source, nil
		case inside != nil:
			return inside(rest)
		case field.Input[0] == "name":
			return nearest(source, "name")(rest)
		}
		return at(source, field.Input...)(rest)
	}
}

// nearest sends every path to one field of the input, or to its parent where the field is left to its default.
func nearest(source *tree.Node, field ...string) origin {
	return func(tree.Path) (*tree.Node, tree.Path) {
		n, _ := source.Nearest(field)
		return n, nil
	}
}

func metadataOrigin(source *tree.Node) origin {
	return mapped(mapping.Metadata, source, nil).below("metadata")
}

func fleetOrigin(f *model.Fleet) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		port := func(p model.Port) origin { return entry(p.Entry) }
		return mapped(mapping.Fleet, f.Source, map[string]origin{
			"ports": indexed(f.Ports, port, at(f.Source, "ports")),
			"pod":   podOrigin(f.Source, &f.Pod, &f.Container, f.ContainerPorts),
		})(path)
	}
}
