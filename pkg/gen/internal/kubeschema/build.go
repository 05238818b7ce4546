package kubeschema

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Schemas makes each type's Schema once. It may be used from several goroutines.
type Schemas struct {
	mu      sync.Mutex
	made    map[reflect.Type]*Schema
	formats formats
	tables  func() tables
}

// New returns Schemas that read the tables when they are first needed.
func New() *Schemas {
	return &Schemas{made: map[reflect.Type]*Schema{}, formats: newFormats(), tables: sync.OnceValue(newTables)}
}

// Format returns a format by the name that the tables use for it.
func (s *Schemas) Format(name string) *Format { return s.formats[name] }

// Of returns the Schema of a Go type, or nil for a scalar.
func (s *Schemas) Of(t reflect.Type) *Schema {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.build(t)
}

func (s *Schemas) build(t reflect.Type) *Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if p, ok := s.made[t]; ok {
		return p
	}
	p := &Schema{}
	switch {
	case t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(of[json.Unmarshaler]()):
		s.made[t] = p // before its fields, since a type may hold itself
		p.Fields, p.CrossFields = map[string]*Constraint{}, s.tables().crossFields[t]
		s.addFields(p, t, nil)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		p.Elem, p.List = s.build(t.Elem()), t.Kind() == reflect.Slice
	default:
		return nil
	}
	return p
}

// addFields adds the fields of t. outer is the table's row for a struct that embeds it.
func (s *Schemas) addFields(p *Schema, t reflect.Type, outer tags) {
	extra := s.tables().fields[t]
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			s.addFields(p, f.Type, extra)
		case name == "status":
			p.Fields[name] = &Constraint{Min: math.MinInt64, Max: math.MaxInt64} // a controller writes it
		case name != "" && name != "-":
			k := &Constraint{Of: s.build(f.Type), Min: math.MinInt64, Max: math.MaxInt64,
				EmptyIsUnset: strings.HasPrefix(t.PkgPath(), "k8s.io/")}
			leaf := f.Type
			for leaf.Kind() == reflect.Pointer || leaf.Kind() == reflect.Slice {
				leaf = leaf.Elem()
			}
			if values := s.tables().enums[leaf]; values != "" {
				// Only what is not a pointer gets its default when it is empty.
				k.EmptyIsUnset = k.EmptyIsUnset && f.Type.Kind() != reflect.Pointer
				k.Enum = strings.Split(values, "|")
			}
			p.Fields[name] = k
			for _, tag := range []string{f.Tag.Get("schema"), extra["*"], extra[name], outer[name]} {
				for part := range strings.SplitSeq(tag, ",") {
					s.addTag(p, name, part)
				}
			}
		}
	}
}

func (s *Schemas) addTag(p *Schema, name, tag string) {
	k := p.Fields[name]
	word, value, _ := strings.Cut(tag, "=")
	number, _ := strconv.ParseInt("0"+value, 10, 64)
	switch word {
	case "":
	case "required":
		k.Required, p.Required = true, append(p.Required, name)
	case "notempty":
		k.EmptyIsUnset, k.NotEmpty = false, true
	case "choice":
		p.Choices = append(p.Choices, name)
	case "enum":
		k.Enum = strings.Split(value, "|")
	case "min":
		k.Min = number
	case "max":
		k.Max = number
	case "since":
		k.Since = int(number)
	case "unique":
		k.Unique = &value
	case "templated":
		k.Of = nil
	case "open":
		k.Open = true
	case "format":
		if k.Format = s.formats[value]; k.Format == nil {
			panic("kubeschema: unknown format " + value)
		}
	default:
		panic("kubeschema: unknown tag " + tag)
	}
}
