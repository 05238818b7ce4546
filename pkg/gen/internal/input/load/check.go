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
	root, workloads, settings *shape
	constraints               *constraintCache
	// pinned is true if images need a tag or a digest.
	pinned bool
	// sources caches the CUE text of constraints and rules.
	sources sync.Map

	mu       sync.Mutex
	findings diag.Findings
}

func newChecker() *checker {
	files := schemaFiles()
	r := newShapeReader(definitions(files))
	named := func(name string) *shape { return r.shapeOf(r.definitions[name]) }
	c := &checker{root: named("#Package"), workloads: named("#Workloads"), settings: named("#Settings")}
	if r.err != nil {
		panic(r.err) // the schema is embedded, and tested
	}
	c.constraints = newConstraintCache(files)
	return c
}

func (c *checker) check(root *tree.Node) diag.Findings {
	c.pinned = root.Str("project", "allowUnpinnedImages") != "true"
	c.structure(root, c.root)
	root.Walk(c.characters)
	return c.findings
}

// characters refuses the characters that Kustomize would change or fail on, wherever they are.
func (c *checker) characters(n *tree.Node) bool {
	unsafe := func(r rune) bool {
		return r >= 0x7f && r <= 0x9f || r == 0x2028 || r == 0x2029 || r == 0xfffe || r == 0xffff
	}
	if !utf8.ValidString(n.Text) || strings.ContainsFunc(n.Text, unsafe) || strings.ContainsFunc(n.Key, unsafe) {
		remedy := "remove the control character, or give the value in base64"
		if path := n.Path(); len(path) > 3 && path[len(path)-4] == "configs" && n.Parent.Key == "data" {
			remedy = "put the value in a file, and list that in the config's files"
		}
		c.report(ruleValue, n, n.Describe()+" is not text that Kustomize keeps intact", remedy)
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
		want := c.wanted(s)
		c.report(ruleValue, n, fmt.Sprintf("want %s, got %s", want, n.Describe()), kindRemedy(n, s, want))
	default:
		c.scalar(n, n, s)
	}
}

// scalar checks value, which is n itself or n's key, and reports at n.
func (c *checker) scalar(n, value *tree.Node, s *shape) {
	if value.Kind == tree.String && slices.Contains(s.words, value.Text) {
		return
	}
	broken := c.constraints.scalar(c.constraint(s), value.Kind, value.Text)
	if broken == nil && s.image && c.pinned {
		broken = c.constraints.scalar("#PinnedImage", value.Kind, value.Text)
	}
	if broken == nil {
		return
	}
	problem, remedy, _ := strings.Cut(broken.text, "; ")
	switch want := kindOf(broken.kinds); {
	case len(s.words) > 0:
		problem = value.Describe() + " is not one of " + strings.Join(s.words, ", ")
		remedy = diag.Suggest(value.Text, s.words)
	case broken.kinds&cueKind(value.Kind) == 0 && (value.Kind != tree.Float || want != tree.Int):
		problem, remedy = fmt.Sprintf("want %s, got %s", want, value.Describe()), value.RemedyFor(want)
	case strings.HasPrefix(problem, "not "), strings.HasPrefix(problem, "a "):
		shown := &tree.Node{Kind: value.Kind, Text: diag.Redact(value.Text)}
		problem = strings.TrimPrefix(shown.Describe(), "the number ") + " is " + problem
	}
	c.report(ruleValue, n, problem, remedy)
}

// constraint returns the CUE source of a shape's scalar alternatives.
func (c *checker) constraint(s *shape) string {
	return cached(&c.sources, s, func() string {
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
		return kindOf(c.constraints.compile(c.constraint(s)).IncompleteKind())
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
	// A misspelt field has been reported. Add the field as invalid under the right name, so that the field is not also
	// reported as missing.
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
			finding := ruleRequired.At(n.Pos, n.Path().To(name).String(), name+" is required")
			c.add(finding.WithRemedy(requiredRemedy(n, name)))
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
	case s.key != nil && n.Key == "allFleets" && n.Parent.Key == "fleets":
		c.report(ruleUnknownField, n, "allFleets is not a fleet", allFleetsRemedy)
	case s.key != nil:
		c.scalar(n, &tree.Node{Kind: tree.String, Text: n.Key}, s.key)
		c.value(n, s.value)
	case !s.extensible:
		c.report(ruleUnknownField, n, fmt.Sprintf("unknown field %q", n.Key), c.fieldRemedy(n, s))
	}
}
