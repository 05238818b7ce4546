package load

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// checker applies the schema to input, and marks each value that it reports Invalid.
type checker struct {
	root    *shape
	oracle  *oracle
	pinned  bool
	sources sync.Map

	mu       sync.Mutex
	findings diag.Findings
}

func newChecker() *checker {
	s := newShaper()
	return &checker{root: s.shapeOf(s.definitions["#Package"]), oracle: newOracle()}
}

func (c *checker) check(root *tree.Node) diag.Findings {
	c.pinned = root.Str("project", "allowUnpinnedImages") != "true"
	c.structure(root, c.root)
	root.Walk(c.text)
	return c.findings
}

// text refuses the characters that Kustomize would change or fail on, wherever they are.
func (c *checker) text(n *tree.Node) bool {
	unsafe := func(r rune) bool {
		return r >= 0x7f && r <= 0x9f || r == 0x2028 || r == 0x2029 || r == 0xfffe || r == 0xffff
	}
	if !utf8.ValidString(n.Text) || strings.ContainsFunc(n.Text, unsafe) || strings.ContainsFunc(n.Key, unsafe) {
		c.report(ruleValue, n, n.Describe()+" is not text that Kustomize keeps intact", "remove the control character, or give the value in base64")
	}
	return true
}

func (c *checker) report(rule diag.Rule, n *tree.Node, message, remedy string) {
	c.add(n.Finding(rule, message).WithRemedy(remedy))
	n.Kind, n.Kids = tree.Invalid, nil
}

func (c *checker) add(f diag.Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.findings = append(c.findings, f)
}

func (c *checker) value(n *tree.Node, s *shape) {
	switch {
	case n.Kind == tree.Invalid, n.Kind == tree.Null && s.nullable:
	case n.Kind == tree.Map && s.isStruct:
		c.structure(n, s)
	case n.Kind == tree.List && s.element != nil:
		for _, item := range n.Kids {
			c.value(item, s.element)
		}
	case n.Kind == tree.Map || n.Kind == tree.List || n.Kind == tree.Null || len(s.scalars) == 0:
		c.report(ruleValue, n, fmt.Sprintf("want %s, got %s", c.wanted(s), n.Describe()), kindRemedy(n, s, c.wanted(s)))
	default:
		c.scalar(n, n, s)
	}
}

// scalar checks value, which is n itself or n's key, and reports at n.
func (c *checker) scalar(n, value *tree.Node, s *shape) {
	if value.Kind == tree.String && slices.Contains(s.words, value.Text) {
		return
	}
	refusal := c.oracle.scalar(c.constraint(s), value.Kind, value.Text)
	if refusal == nil && s.image && c.pinned {
		refusal = c.oracle.scalar("#PinnedImage", value.Kind, value.Text)
	}
	if refusal == nil {
		return
	}
	problem, remedy, _ := strings.Cut(refusal.text, "; ")
	switch want := kindOf(refusal.kinds); {
	case len(s.words) > 0:
		problem = value.Describe() + " is not one of " + strings.Join(s.words, ", ")
		remedy = diag.Suggest(value.Text, s.words)
	case refusal.kinds&cueKind(value.Kind) == 0 && (value.Kind != tree.Float || want != tree.Int):
		problem, remedy = fmt.Sprintf("want %s, got %s", want, value.Describe()), value.RemedyFor(want)
	case strings.HasPrefix(problem, "not "), strings.HasPrefix(problem, "a "):
		problem = strings.TrimPrefix(value.Describe(), "the number ") + " is " + problem
	}
	c.report(ruleValue, n, problem, remedy)
}

// constraint is the CUE source of a shape's scalar alternatives.
func (c *checker) constraint(s *shape) string {
	return remember(&c.sources, s, func() string {
		alternatives := make([]string, len(s.scalars))
		for i, expr := range s.scalars {
			alternatives[i] = source(expr)
		}
		return strings.Join(alternatives, " | ")
	})
}

func (c *checker) wanted(s *shape) tree.Kind {
	switch {
	case len(s.scalars) > 0:
		return kindOf(c.oracle.compile(c.constraint(s)).IncompleteKind())
	case s.isStruct:
		return tree.Map
	}
	return tree.List
}

func (c *checker) structure(n *tree.Node, s *shape) {
	if n.Parent != nil && n.Parent.Parent == nil {
		parallel.Each(len(n.Kids), func(i int) { c.field(n.Kids[i], s) })
	} else {
		for _, kid := range n.Kids {
			c.field(kid, s)
		}
	}
	// A misspelt field has been reported. It stands as invalid under its right name, so that nothing finds it missing too.
	for _, kid := range n.Kids {
		if kid.Kind != tree.Invalid || s.fields[kid.Key] != nil {
			continue
		}
		if name := meant(kid.Key, s); name != "" && n.Get(name) == nil {
			n.Add(&tree.Node{Kind: tree.Invalid, Key: name, Pos: kid.Pos})
		}
	}
	for _, name := range s.required {
		if n.Get(name) == nil {
			c.add(ruleRequired.At(n.Pos, n.Path().To(name).String(), name+" is required").WithRemedy(requiredRemedy(n, name)))
			n.Add(&tree.Node{Kind: tree.Invalid, Key: name, Pos: n.Pos})
		}
	}
	if len(s.rules) > 0 {
		c.rules(n, s)
	}
}

func (c *checker) field(n *tree.Node, s *shape) {
	switch field := s.fields[n.Key]; {
	case n.Kind == tree.Invalid:
	case field != nil:
		c.value(n, field)
	case s.key != nil:
		c.scalar(n, &tree.Node{Kind: tree.String, Text: n.Key}, s.key)
		c.value(n, s.value)
	case !s.extensible:
		c.report(ruleUnknownField, n, fmt.Sprintf("unknown field %q", n.Key), fieldRemedy(n, s))
	}
}
