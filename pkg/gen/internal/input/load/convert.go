package load

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// converter copies an evaluated CUE value into a tree.
type converter struct {
	maxDepth int
	sources  map[string]bool
	declared func() *declarations
	broken   atomic.Bool
	tooDeep  atomic.Pointer[tree.Node]
}

func convert(value cue.Value, files []*ast.File, maxDepth int) (*tree.Node, diag.Findings) {
	c := &converter{maxDepth: maxDepth, declared: sync.OnceValue(func() *declarations { return declare(files) })}
	c.sources = map[string]bool{}
	for _, file := range files {
		c.sources[file.Filename] = true
	}
	root := &tree.Node{Pos: diag.Pos{File: packageName}}
	c.fill(root, value, 0)

	var findings diag.Findings
	if n := c.tooDeep.Load(); n != nil {
		message := fmt.Sprintf("values nest more than %d deep", maxDepth)
		return &tree.Node{}, diag.Findings{ruleDepth.At(n.Pos, n.Path()[:min(4, maxDepth)].String(), message)}
	}
	if c.broken.Load() {
		findings = c.evaluationFindings(value, root)
	}
	if root.Kind != tree.Map && len(findings) == 0 {
		findings = append(findings, ruleValue.At(root.Pos, "", "the package is "+root.Describe()+", not fields"))
	}
	return root, findings
}

func (c *converter) fill(n *tree.Node, v cue.Value, depth int) {
	if depth > c.maxDepth {
		c.tooDeep.CompareAndSwap(nil, n)
		return
	}
	kind := v.Kind()
	if kind == cue.BottomKind {
		v, _ = v.Default()
		kind = v.Kind()
	}
	switch kind {
	case cue.NullKind:
	case cue.BoolKind:
		b, _ := v.Bool()
		n.Kind, n.Text = tree.Bool, strconv.FormatBool(b)
	case cue.StringKind, cue.BytesKind:
		text, _ := v.Bytes()
		n.Kind, n.Text = tree.String, string(text)
	case cue.IntKind:
		i, _ := v.Int(nil)
		n.Kind, n.Text = tree.Int, i.String()
	case cue.FloatKind:
		text, _ := v.MarshalJSON()
		n.Kind, n.Text = tree.Float, string(text)
	case cue.ListKind:
		items, _ := v.List()
		n.Kind = tree.List
		c.fillKids(n, &items, depth)
	default:
		// A struct with a mistake somewhere below is itself bottom, yet still has its fields.
		fields, err := v.Fields()
		n.Kind = tree.Map
		if err == nil {
			c.fillKids(n, fields, depth)
		}
		if kind == cue.BottomKind {
			c.broken.Store(true)
			if len(n.Kids) == 0 {
				n.Kind = tree.Invalid
			}
		}
	}
}

func (c *converter) fillKids(n *tree.Node, it *cue.Iterator, depth int) {
	var values []cue.Value
	for it.Next() {
		kid := &tree.Node{}
		if selector := it.Selector(); selector.LabelType() == cue.StringLabel {
			kid.Key = selector.Unquoted()
		} else {
			n.Kind = tree.List
		}
		n.Add(kid)
		values = append(values, it.Value())
	}
	fill := func(i int) {
		n.Kids[i].Pos = c.locate(n.Kids[i], values[i])
		c.fill(n.Kids[i], values[i], depth+1)
	}
	if depth == 1 {
		parallel.Each(len(values), fill)
		return
	}
	for i := range values {
		fill(i)
	}
}

// isSource reports whether pos is in the user's input. Positions in the schema and in embedded files are not.
func (c *converter) isSource(pos token.Pos) bool {
	return isCUE(pos.Filename()) && !inSchema(pos) || c.sources[pos.Filename()]
}

// locate finds the line that sets a value. Where several do, as when a policy
// also applies, it prefers the one that spells out the value's own path.
func (c *converter) locate(n *tree.Node, v cue.Value) diag.Pos {
	if field, ok := v.Source().(*ast.Field); ok && c.isSource(field.Pos()) {
		return position(field.Pos())
	}
	pos := userPosition(v)
	if n.Parent.Parent != nil && n.Parent.Kind == tree.Map {
		if declared := c.declared().find(n.Path(), pos); declared.IsValid() {
			pos = declared
		}
	}
	if !c.isSource(pos) {
		return n.Parent.Pos
	}
	return position(pos)
}
