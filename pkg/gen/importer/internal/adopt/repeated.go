package adopt

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// isOneObject reports whether a document holds a single object. Two without a --- between them could hide a Fleet
// in a Secret, or the reverse.
func (s *Source) isOneObject(o *manifest.Object) bool {
	for _, n := range o.Node.RepeatedKeys() {
		if n.Parent == o.Node {
			finding := s.report(ruleRepeated, o, tree.Path{n.Key}, "the key %q is written twice", n.Key)
			finding.Pos = n.Pos
			finding.Remedy = "keep one of the two; if they belong to two objects, put a --- line between those"
			return false
		}
	}
	return true
}

// dropRepeatedKeys keeps the last of a repeated key, as kubectl and Argo CD do.
func (s *Source) dropRepeatedKeys(o *manifest.Object) {
	for _, n := range o.Node.RepeatedKeys() {
		take(n.Parent, n.Key)
		finding := s.report(ruleRepeated, o, n.Path(), "the key %q is written twice; the later one is imported", n.Key)
		finding.Severity, finding.Pos, finding.Remedy = diag.Warning, n.Pos, "check that the later one is what runs"
	}
}

func (s *Source) dropRepeatedObjects() {
	last := map[manifest.ID]*manifest.Object{}
	for _, o := range s.Objects {
		last[o.ID()] = o
	}
	s.Objects = slices.DeleteFunc(s.Objects, func(o *manifest.Object) bool {
		later := last[o.ID()]
		if later == o || o.Name == "" {
			return false
		}
		if !tree.Equal(o.Node, later.Node) {
			finding := s.report(ruleRepeated, later, tree.Path{"metadata", "name"},
				"it is also defined, differently, at %s", o.Node.Pos)
			if o.Node.Pos.File == later.Node.Pos.File && o.Node.Pos != later.Node.Pos {
				finding.Severity, finding.Remedy = diag.Warning, "check that this later one, which is imported, is what runs"
			}
		}
		return true
	})
}
