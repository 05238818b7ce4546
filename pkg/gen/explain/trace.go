package explain

import (
	"cmp"

	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// field lists each layer that sets or removes the value at p, and then what is implied for it.
func (s subject) field(p tree.Path) Field {
	f := Field{Path: p.String(), Value: s.Source.Get(p...)}
	for i, layer := range s.Layers {
		n, rest := layer.Nearest(p)
		setting := Setting{Layer: model.LayerOf(n).String(), Pos: n.Pos, Note: s.route(n)}
		if from := model.LayerOf(n); s.Kind != "secret" && len(n.Path()) > 0 && n.Path()[0] != "project" &&
			(from == model.RevisionLayer || from < model.RegionLayer && revision.IsFrozen(s.Kind+"s", p[0])) {
			setting.Revision = s.revision
		}
		switch {
		case len(rest) == 0:
			setting.Value = n
			f.Layers = append(f.Layers, setting)
		case i > 0 && s.Steps[i-1].Has(p...) && !s.Steps[i].Has(p...):
			// The layer removes something around the field, or names an alternative to it, such as another policy.
			setting.Note = "dropped by this change to " + cmp.Or(p[:len(p)-len(rest)].String(), s.Key)
			f.Layers = append(f.Layers, setting)
		}
	}
	if f.Value.Has() && !s.Steps[len(s.Steps)-1].Has(p...) {
		// The value is a copy of another field, as is the ceiling of a schedule that has none of its own.
		note := "follows " + f.Value.Path().String()
		f.Layers = append(f.Layers, Setting{Layer: Default, Value: f.Value, Pos: f.Value.Pos, Note: note})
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

// route says how a line reaches a fleet that it does not name, and is otherwise empty.
func (s subject) route(n *tree.Node) string {
	switch fleet := model.FleetOf(n); {
	case fleet == model.AllFleets:
		return "from allFleets"
	case fleet != "" && fleet != s.Key && fleet+"-canary" != s.Key:
		return "from " + fleet + ", through extends"
	}
	return ""
}
