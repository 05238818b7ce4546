// Package mapping says where each field of the input stands in a manifest, and what Agones assumes where a field is
// left out. Rendering, tracing a finding to its line, importing and describing a change all read these tables.
package mapping

import (
	"fmt"
	"reflect"

	"fleetgen/pkg/gen/internal/tree"
)

// Field ties one field of the input to its place in a manifest.
type Field struct {
	// Input is the path from the workload, and Manifest the path from the object.
	Input, Manifest tree.Path
	// Plain is true where both places hold the same value, so that no code has to know the field.
	// The others change shape or have a default, and render and adopt convert them.
	Plain bool
}

// Table lists the fields of one kind of input.
type Table []Field

func plain(input, manifest string) Field {
	return Field{Input: tree.ParsePath(input), Manifest: tree.ParsePath(manifest), Plain: true}
}

func converted(input, manifest string) Field {
	return Field{Input: tree.ParsePath(input), Manifest: tree.ParsePath(manifest)}
}

// under returns the table for a manifest that holds these fields below a prefix.
func (t Table) under(prefix string) Table {
	moved := make(Table, len(t))
	for i, field := range t {
		field.Manifest = tree.ParsePath(prefix).To(field.Manifest...)
		moved[i] = field
	}
	return moved
}

// Find returns the innermost field that holds a manifest path, and the part of the path that lies inside that field.
func (t Table) Find(path tree.Path) (field Field, rest tree.Path, found bool) {
	for _, candidate := range t {
		inside, holds := path.CutPrefix(candidate.Manifest)
		if holds && (!found || len(inside) < len(rest)) {
			field, rest, found = candidate, inside, true
		}
	}
	return field, rest, found
}

// Path returns the manifest path of a dotted input path, which may lead inside one of the table's fields.
// It panics if the table has no such field, since the paths come from code and not from users.
func (t Table) Path(input string) tree.Path {
	for _, field := range t {
		if rest, holds := tree.ParsePath(input).CutPrefix(field.Input); holds {
			return field.Manifest.To(rest...)
		}
	}
	panic("mapping: no field holds " + input)
}

// Copy sets the plain fields of an API struct from a model. Both are pointers, and their fields are found by JSON
// name. A field that the model leaves empty is not touched.
func (t Table) Copy(object, model any) {
	for _, field := range t {
		if !field.Plain {
			continue
		}
		if value := fieldAt(model, field.Input); !value.IsZero() {
			fieldAt(object, field.Manifest).Set(value)
		}
	}
}

func fieldAt(pointer any, path tree.Path) reflect.Value {
	value := reflect.ValueOf(pointer).Elem()
	for _, name := range path {
		if value = tree.StructField(value, name); !value.IsValid() {
			panic(fmt.Sprintf("mapping: %T has no field %s", pointer, path))
		}
	}
	return value
}
