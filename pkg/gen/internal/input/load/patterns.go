package load

import (
	"fmt"
	"maps"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// hasPatterns reports whether the user's CUE has a pattern, such as [string]: …, that may apply to a layer's entries.
// Patterns over regions, environments and clusters cannot, since those are not inherited.
func hasPatterns(instance *build.Instance) (found bool) {
	harmless := map[ast.Node]bool{}
	for _, instance := range append(instance.Dependencies(), instance) {
		for _, file := range instance.Files {
			ast.Walk(file, func(node ast.Node) bool {
				if field, ok := node.(*ast.Field); ok {
					_, isPattern := field.Label.(*ast.ListLit)
					_, isNamedPattern := field.Label.(*ast.Alias)
					found = found || (isPattern || isNamedPattern) && !harmless[field]
					literal, isStruct := field.Value.(*ast.StructLit)
					name := labelOf(field.Label)
					if isStruct && (name == "regions" || name == "environments" || name == "clusters") {
						for _, decl := range literal.Elts {
							harmless[decl] = true
						}
					}
				}
				return !found && !isSchema(instance)
			}, nil)
		}
	}
	return found
}

// checkPatterns reports patterns that set values and miss an inherited entry. CUE applies a pattern only to the
// entries that are written beside it, and the layers merge later. workloads is the shape of a layer's workloads.
func checkPatterns(value cue.Value, root *tree.Node, workloads *shape) (findings diag.Findings) {
	check := func(scopes ...*tree.Node) {
		own := scopes[len(scopes)-1]
		c := patternChecker{scopes: scopes}
		c.visit(lookUp(value, own.Path()), own, workloads, nil)
		findings = append(findings, c.findings...)
	}
	check(root)
	for _, environment := range root.Get("environments").Children() {
		check(root, environment)
	}
	for _, region := range root.Get("regions").Children() {
		environment := root.Get("environments", region.Str("environment"))
		check(root, environment, region)
		for _, cluster := range region.Get("clusters").Children() {
			check(root, environment, region, cluster)
		}
	}
	return findings
}

func lookUp(value cue.Value, path tree.Path) cue.Value {
	for _, key := range path {
		value = value.LookupPath(cue.MakePath(cue.Str(key)))
	}
	return value
}

// patternChecker checks the last of scopes, which inherits from those before it.
type patternChecker struct {
	scopes   []*tree.Node
	findings diag.Findings
}

// visit checks n, which is at path within the scope, and all below it.
func (c *patternChecker) visit(scope cue.Value, n *tree.Node, s *shape, path tree.Path) {
	if s == nil || n.Kind != tree.Map {
		return
	}
	if s.key != nil {
		c.checkEntries(lookUp(scope, path), n, path)
	}
	for _, kid := range n.Kids {
		c.visit(scope, kid, s.of(kid.Key), path.To(kid.Key))
	}
}

func (c *patternChecker) checkEntries(value cue.Value, n *tree.Node, path tree.Path) {
	inherited := c.inherited(path)
	for _, key := range slices.Sorted(maps.Keys(inherited)) {
		if n.Get(key) != nil {
			continue
		}
		set, ok := firstChange(value.LookupPath(cue.MakePath(cue.Str(key).Optional())), inherited[key])
		if !ok {
			continue
		}
		pos := n.Pos
		if at := userPosition(set); at.IsValid() {
			pos = position(at)
		}
		message := fmt.Sprintf("this pattern does not reach %q, because only another layer names it", key)
		finding := rulePattern.At(pos, n.Path().String(), message)
		if len(path) > 1 || path[0] != "fleets" {
			finding.Remedy = fmt.Sprintf("name each such entry beside the pattern, as in %s: %q: _", n.Key, key)
		}
		c.findings = append(c.findings, finding)
		return
	}
}

// inherited returns the entries that other layers give the struct at path. Each has its layers, earliest first.
func (c *patternChecker) inherited(path tree.Path) map[string][]*tree.Node {
	entries := map[string][]*tree.Node{}
	for _, source := range c.sources(path) {
		if source != nil && source.Kind == tree.Null {
			clear(entries)
		}
		for _, entry := range source.Children() {
			entries[entry.Key] = append(entries[entry.Key], entry)
		}
	}
	maps.DeleteFunc(entries, func(_ string, layers []*tree.Node) bool {
		last := layers[len(layers)-1]
		return last.Kind == tree.Null || !last.Valid() || last.Str("state") == "absent"
	})
	return entries
}

// sources lists the structs of other layers that merge with the one at path.
func (c *patternChecker) sources(path tree.Path) (sources []*tree.Node) {
	inFleet := path[0] == "fleets" && len(path) > 1
	for _, scope := range c.scopes {
		switch {
		case path[0] == "allFleets":
			for _, fleet := range scope.Get("fleets").Children() {
				sources = append(sources, fleet.Get(path[1:]...))
			}
		case inFleet:
			sources = append(sources, scope.Get("allFleets").Get(path[2:]...))
			for _, base := range c.bases(path[1]) {
				sources = append(sources, scope.Get("fleets", base).Get(path[2:]...))
			}
		}
		sources = append(sources, scope.Get(path...))
	}
	return sources
}

// bases lists the fleets that a fleet extends, directly or not.
func (c *patternChecker) bases(fleet string) (bases []string) {
	for {
		base := ""
		for _, scope := range c.scopes {
			if extends := scope.Get("fleets", fleet, "extends"); extends != nil {
				base = extends.Str()
			}
		}
		if base == "" || slices.Contains(bases, base) {
			return bases
		}
		bases, fleet = append(bases, base), base
	}
}

// firstChange returns the first value that a pattern would set, and that the entry's layers do not have already.
// Constraints such as <=10 set nothing, and neither does a default where the entry has a value.
func firstChange(pattern cue.Value, layers []*tree.Node) (cue.Value, bool) {
	value, isDefault := pattern.Default()
	if fields, err := value.Fields(); err == nil && value.IncompleteKind() == cue.StructKind {
		for fields.Next() {
			var inner []*tree.Node
			for _, layer := range layers {
				if kid := layer.Get(fields.Selector().Unquoted()); kid != nil {
					inner = append(inner, kid)
				}
			}
			if set, ok := firstChange(fields.Value(), inner); ok {
				return set, true
			}
		}
		return value, false
	}
	text, err := value.MarshalJSON()
	switch {
	case err != nil, string(text) == "[]":
		return pattern, false
	case len(layers) == 0:
		return pattern, true
	}
	return pattern, !isDefault && string(text) != string(layers[len(layers)-1].JSON())
}
