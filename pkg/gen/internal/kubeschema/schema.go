// Package kubeschema says what a cluster requires of each field of the kinds that fleetgen knows.
//
// The Go types of Kubernetes carry no constraints, so tables add them, in one file for each topic. A row gives the
// constraints on a type's single fields, and the rules on fields that depend on each other. Package check applies
// them to objects, and holds the rules that need a whole pod, the cluster's version or another object.
package kubeschema

import "fleetgen/pkg/gen/internal/tree"

// Schema is what is required of the values of one Go type. A nil Schema requires nothing and knows no fields.
type Schema struct {
	// Fields is set for a struct, and Elem for a list or a map.
	Fields map[string]*Constraint
	Elem   *Schema
	List   bool
	// Required names the fields that must be set. Exactly one of the fields in Choices must be set.
	Required, Choices []string
	CrossFields       []CrossFieldRule
}

// Constraint is what is required of one field. It comes from the schema tags of package api, and from the tables.
// The tables may also say:
//
//	choice       exactly one of the struct's fields that say so is set
//	unique=KEY   no two items of the list have the same KEY
//	notempty     the field may be left out, but an empty string is refused
//	templated    its strings are filled in later, so nothing below it is checked
//	since=N      the field came with Kubernetes 1.N
type Constraint struct {
	Of       *Schema
	Enum     []string
	Min, Max int64
	Format   *Format
	Unique   *string
	Since    int
	Required bool
	NotEmpty bool
	// Open marks a struct that takes unknown fields.
	Open bool
	// EmptyIsUnset marks a field for which an empty string means the same as no value.
	EmptyIsUnset bool
}

// At follows a path as far as the Schema knows fields. It returns the last field passed, and the Schema reached.
func (s *Schema) At(path tree.Path) (last *Constraint, reached *Schema) {
	for ; s != nil && len(path) > 0; path = path[1:] {
		if s.Fields == nil {
			s = s.Elem
		} else if k := s.Fields[path[0]]; k != nil {
			last, s = k, k.Of
		} else {
			break
		}
	}
	return last, s
}

// Open reports whether the struct at path takes unknown fields.
func (s *Schema) Open(path tree.Path) bool {
	last, _ := s.At(path)
	return last != nil && last.Open
}

// Present reports whether a field is set. With emptyIsUnset, an empty string does not count.
func Present(n *tree.Node, emptyIsUnset bool) bool {
	return n != nil && n.Kind != tree.Null && (!emptyIsUnset || n.Kind != tree.String || n.Text != "")
}

func has(n *tree.Node, path ...string) bool { return Present(n.Get(path...), true) }

func quoted(text string) string { return (&tree.Node{Kind: tree.String, Text: text}).Describe() }
