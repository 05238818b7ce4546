package explain

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// fields explains the values at or below a dotted path. If there are none, it explains those whose path contains
// these keys. An empty query asks for every value except Agones's defaults.
func (s subject) fields(query string) []Field {
	query = dotted(tree.Path{strings.NewReplacer("[", ".", "]", "", `"`, "").Replace(query)})
	paths := s.paths(query != ".")
	matches := slices.DeleteFunc(slices.Clone(paths), func(p tree.Path) bool {
		return query != "." && !strings.HasPrefix(dotted(p), query)
	})
	if len(matches) == 0 {
		matches = s.inside(paths, query)
	}
	if len(matches) == 0 {
		matches = slices.DeleteFunc(paths, func(p tree.Path) bool { return !strings.Contains("."+dotted(p), "."+query) })
	}
	fields := make([]Field, len(matches))
	for i, p := range matches {
		fields[i] = s.field(p)
	}
	return fields
}

// fieldNames lists what fields can be asked for.
func (s subject) fieldNames() []string {
	var all []string
	for _, p := range s.paths(true) {
		for i := range p {
			all = append(all, p[:i+1].String())
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// dotted spells a path for matching as text, which lets a key have dots of its own.
func dotted(p tree.Path) string { return strings.Join(p, ".") + "." }

// paths lists the paths of the final values, and of those that a later layer removed.
// A list is one value, since a layer replaces it whole.
func (s subject) paths(withAgones bool) []tree.Path {
	var paths []tree.Path
	var visit func(p tree.Path, n *tree.Node)
	visit = func(p tree.Path, n *tree.Node) {
		overridden := slices.ContainsFunc(s.implied, func(i implied) bool {
			return i.Layer == Derived && slices.Equal(i.path, p)
		})
		if overridden || n == nil || n.Kind != tree.Map || len(n.Kids) == 0 {
			paths = append(paths, p)
			return
		}
		keys := n.Keys()
		for _, layer := range s.Layers {
			for _, key := range layer.Get(p...).Keys() {
				if !slices.Contains(keys, key) && len(p) > 0 {
					keys = append(keys, key)
				}
			}
		}
		for _, key := range keys {
			visit(p.To(key), n.Get(key))
		}
	}
	visit(nil, s.Source)
	for _, i := range s.implied {
		stated := s.Source.Has(i.path...) && i.Layer != Derived ||
			slices.ContainsFunc(paths, func(p tree.Path) bool { return slices.Equal(p, i.path) })
		if !stated && (withAgones || i.Layer != AgonesDefault) {
			paths = append(paths, i.path)
		}
	}
	return paths
}

// inside finds a path within a list, or within something that has been removed.
func (s subject) inside(paths []tree.Path, query string) []tree.Path {
	for _, p := range paths {
		if rest, ok := strings.CutPrefix(query, dotted(p)); ok {
			p = p.To(tree.ParsePath(strings.TrimSuffix(rest, "."))...)
			if len(s.field(p).Layers) > 0 {
				return []tree.Path{p}
			}
		}
	}
	return nil
}
