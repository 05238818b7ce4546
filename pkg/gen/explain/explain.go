// Package explain traces each value of a workload back through the layers of the input.
package explain

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/resolve"
	"fleetgen/pkg/gen/internal/tree"
)

// Explanation is one workload, on the clusters where it comes out the same.
type Explanation struct {
	Region   string   `json:"region"`
	Clusters []string `json:"clusters"`
	// Kind is fleet, service, secret or config.
	Kind     string  `json:"kind"`
	Workload string  `json:"workload"`
	Fields   []Field `json:"fields"`
}

// Field is one value, and how it came about.
type Field struct {
	Path string `json:"path"`
	// Value is nil, or null, where the field ends up unset.
	Value *tree.Node `json:"value"`
	// Layers are earliest first, so the last one decides.
	Layers []Setting `json:"layers"`
}

// Setting is what one layer says of a field.
type Setting struct {
	// Layer is a model.Layer, or one of the constants below.
	Layer string `json:"layer"`
	// Value is nil, or null, where the layer removes the field.
	Value *tree.Node `json:"value"`
	diag.Pos
	// Note says why, where the line does not simply set the value.
	Note string `json:"note,omitempty"`
}

// What sets a value without being a layer of the input.
const (
	// Default is what fleetgen fills in, and AgonesDefault what Agones does where nothing is written.
	Default       = "default"
	AgonesDefault = "agones"
	// Derived follows from another field, and wins over every layer.
	Derived = "derived"
)

// Subject is one workload on one cluster.
type Subject struct {
	Kind string
	*model.Workload
	// implied are the values that no layer states.
	implied []implied
}

// Subjects lists the fleets, services, secrets and configs of a cluster, whose rendered objects are given.
func Subjects(region *model.Region, c *model.Cluster, objects []*manifest.Object) []Subject {
	var subjects []Subject
	for _, f := range c.Fleets {
		subjects = append(subjects, Subject{"fleet", &f.Workload, fleetImplies(region, c, f, objects)})
	}
	for _, s := range c.Services {
		subjects = append(subjects, Subject{"service", &s.Workload, serviceImplies(c, s, objects)})
	}
	for _, s := range c.Secrets {
		subjects = append(subjects, Subject{"secret", &s.Workload, secretImplies(c, s)})
	}
	for _, config := range c.Configs {
		implied := common(&config.Workload, c.Source.Get("syncWaves", "access"))
		subjects = append(subjects, Subject{"config", &config.Workload, implied})
	}
	return subjects
}

// Fields explains the values at or below a dotted path or, failing that, those with
// that run of keys anywhere in theirs. For "" it is all of them but Agones's defaults.
func (s Subject) Fields(query string) []Field {
	query = dotted(tree.Path{strings.NewReplacer("[", ".", "]", "", `"`, "").Replace(query)})
	paths := s.paths(query != ".")
	matches := slices.DeleteFunc(slices.Clone(paths), func(p tree.Path) bool { return query != "." && !strings.HasPrefix(dotted(p), query) })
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

// Paths lists what Fields can be asked for.
func (s Subject) Paths() []string {
	var all []string
	for _, p := range s.paths(true) {
		for i := range p {
			all = append(all, p[:i+1].String())
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// dotted is matched as text, so that a key may have dots of its own.
func dotted(p tree.Path) string { return strings.Join(p, ".") + "." }

// paths lists the final values, and what the layers had that is now gone. A list is one value, since a layer replaces it whole.
func (s Subject) paths(withAgones bool) []tree.Path {
	var paths []tree.Path
	var visit func(p tree.Path, n *tree.Node)
	visit = func(p tree.Path, n *tree.Node) {
		overridden := slices.ContainsFunc(s.implied, func(i implied) bool { return i.Layer == Derived && slices.Equal(i.path, p) })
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
		stated := s.Source.Has(i.path...) && i.Layer != Derived || slices.ContainsFunc(paths, func(p tree.Path) bool { return slices.Equal(p, i.path) })
		if !stated && (withAgones || i.Layer != AgonesDefault) {
			paths = append(paths, i.path)
		}
	}
	return paths
}

// inside finds a path within a list, or within something that has been removed.
func (s Subject) inside(paths []tree.Path, query string) []tree.Path {
	for _, p := range paths {
		if rest, ok := strings.CutPrefix(query, dotted(p)); ok {
			if p = p.To(tree.ParsePath(strings.TrimSuffix(rest, "."))...); len(s.field(p).Layers) > 0 {
				return []tree.Path{p}
			}
		}
	}
	return nil
}

func (s Subject) field(p tree.Path) Field {
	f := Field{Path: p.String(), Value: s.Source.Get(p...)}
	var merged *tree.Node
	for _, layer := range s.Layers {
		had := merged.Has(p...)
		merged = resolve.Merge(merged, layer)
		switch n, rest := layer.Nearest(p); {
		case n == nil:
		case len(rest) == 0:
			f.Layers = append(f.Layers, Setting{Layer: model.LayerOf(n).String(), Value: n, Pos: n.Pos})
		case had && !merged.Has(p...):
			// It removes something around the field, or names an alternative to it, such as another policy.
			note := "by what it says of " + cmp.Or(p[:len(p)-len(rest)].String(), s.Key)
			f.Layers = append(f.Layers, Setting{Layer: model.LayerOf(n).String(), Pos: n.Pos, Note: note})
		}
	}
	for _, i := range s.implied {
		rest, below := p.CutPrefix(i.path)
		if below && (i.Layer == Derived || !f.Value.Has() && i.Value.Has(rest...)) {
			i.Value = i.Value.Get(rest...)
			f.Value, f.Layers = i.Value, append(f.Layers, i.Setting)
		}
	}
	return f
}

// Spell writes a value as JSON, or as "unset".
func Spell(value *tree.Node) string {
	if !value.Has() {
		return "unset"
	}
	return string(value.JSON())
}
