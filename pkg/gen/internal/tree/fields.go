package tree

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// layout is what Decode and Encode need to know about a struct type.
type layout struct {
	fields []field
	byName map[string]*field
	// The indexes of the fields tagged `tree:"key"`, `tree:"source"` and `tree:"scalar"`.
	key, source, scalar []int
	// custom is true for types that spell themselves in JSON, such as quantities.
	custom bool
}

type field struct {
	name     string
	index    []int
	optional bool
}

var (
	layouts         sync.Map // reflect.Type to *layout
	nodeType        = reflect.TypeFor[*Node]()
	unmarshalerType = reflect.TypeFor[json.Unmarshaler]()
)

func layoutOf(t reflect.Type) *layout {
	if cached, ok := layouts.Load(t); ok {
		return cached.(*layout)
	}
	l := &layout{byName: map[string]*field{}, custom: reflect.PointerTo(t).Implements(unmarshalerType)}
	l.collect(t, nil)
	// As in encoding/json, the shallowest field of a name hides the embedded ones.
	all := slices.Clone(l.fields)
	l.fields = slices.DeleteFunc(l.fields, func(f field) bool {
		return slices.ContainsFunc(all, func(g field) bool { return g.name == f.name && len(g.index) < len(f.index) })
	})
	// Kubernetes declares kind before apiVersion, and everyone writes them the other way round.
	if len(l.fields) > 1 && l.fields[0].name == "kind" && l.fields[1].name == "apiVersion" {
		l.fields[0], l.fields[1] = l.fields[1], l.fields[0]
	}
	for i := range l.fields {
		l.byName[l.fields[i].name] = &l.fields[i]
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) collect(t reflect.Type, prefix []int) {
	for i := range t.NumField() {
		f, index := t.Field(i), append(slices.Clone(prefix), i)
		switch f.Tag.Get("tree") {
		case "key":
			l.key = index
		case "source":
			l.source = index
		case "scalar":
			l.scalar = index
		}
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			l.collect(f.Type, index)
		case name != "" && name != "-":
			l.fields = append(l.fields, field{name: name, index: index, optional: strings.Contains(options, "omit")})
		}
	}
}

func (l *layout) names() []string {
	names := make([]string, len(l.fields))
	for i, f := range l.fields {
		names[i] = f.name
	}
	return names
}

// StructField returns the field of a struct that has a JSON name, or the zero Value if there is none.
func StructField(v reflect.Value, name string) reflect.Value {
	if f := layoutOf(v.Type()).byName[name]; f != nil {
		return v.FieldByIndex(f.index)
	}
	return reflect.Value{}
}

// HasField reports whether a struct type has a field of that JSON name.
func HasField(t reflect.Type, name string) bool { return layoutOf(t).byName[name] != nil }
