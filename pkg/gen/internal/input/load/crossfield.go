package load

import (
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"fleetgen/pkg/gen/internal/tree"
)

// ruleSet is a struct's rules as CUE source, and the fields that they read.
type ruleSet struct {
	source string
	reads  map[string]bool
}

// rules applies the constraints that compare fields of one struct, unless one of those fields is already at fault.
func (c *checker) rules(n *tree.Node, s *shape) {
	set := cached(&c.sources, &s.rules, func() ruleSet {
		set := ruleSet{reads: map[string]bool{}}
		for _, rule := range s.rules {
			set.source += source(rule) + "\n"
			ast.Walk(rule, nil, func(node ast.Node) {
				if ident, ok := node.(*ast.Ident); ok && s.fields[ident.Name] != nil {
					set.reads[ident.Name] = true
				}
			})
		}
		set.source += strings.Join(slices.Sorted(maps.Keys(set.reads)), "?: _\n") + "?: _"
		return set
	})
	var read []*tree.Node
	for _, kid := range n.Kids {
		if kid.Kind == tree.Invalid && (set.reads[kid.Key] || set.reads[meant(kid.Key, s)]) {
			return
		}
		if set.reads[kid.Key] {
			read = append(read, kid)
		}
	}
	if broken := c.constraints.rules(set.source, read); len(broken) > 0 {
		blamed := n.Get(broken[0].field)
		if blamed == nil {
			blamed = read[len(read)-1]
		}
		problem, remedy, _ := strings.Cut(broken[0].text, "; ")
		c.report(ruleValue, blamed, problem, remedy)
	}
}
