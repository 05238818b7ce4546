package check

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"fleetgen/pkg/gen/internal/tree"
)

// plan is what is demanded of the values of one Go type. Nil demands nothing and knows no fields.
type plan struct {
	// fields is set for a struct, and elem for a list or a map.
	fields map[string]*constraint
	elem   *plan
	list   bool
	// required and choices name fields of the struct.
	required, choices []string
	agreement         agreement
}

// constraint is what is demanded of one field. The tags of package api are
// read here, and the tables of built-in types may also say:
//
//	choice       exactly one of the struct's fields that say so is set
//	unique=KEY   no two items of the list have the same KEY
//	templated    its strings are filled in later, so nothing below it is held to a constraint
//	since=N      the field came with Kubernetes 1.N
type constraint struct {
	of       *plan
	enum     []string
	min, max int64
	format   *format
	unique   *string
	since    int
	required bool
	open     bool
	// builtin fields take an empty string for an absent one.
	builtin bool
}

// plans makes each type's plan once.
type plans struct {
	*sync.Mutex
	made    map[reflect.Type]*plan
	formats map[string]*format
	tables  func() tables
}

func newPlans() plans {
	return plans{Mutex: &sync.Mutex{}, made: map[reflect.Type]*plan{}, formats: formats(), tables: sync.OnceValue(newTables)}
}

func (ps plans) of(t reflect.Type) *plan {
	ps.Lock()
	defer ps.Unlock()
	return ps.build(t)
}

func (ps plans) build(t reflect.Type) *plan {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if p, ok := ps.made[t]; ok {
		return p
	}
	p := &plan{}
	switch {
	case t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(of[json.Unmarshaler]()):
		ps.made[t] = p // before its fields, since a type may hold itself
		p.fields, p.agreement = map[string]*constraint{}, ps.tables().agreements[t]
		ps.addFields(p, t, nil)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		p.elem, p.list = ps.build(t.Elem()), t.Kind() == reflect.Slice
	default:
		return nil
	}
	return p
}

// addFields adds the fields of t. outer is the table's row for a struct that embeds it.
func (ps plans) addFields(p *plan, t reflect.Type, outer tags) {
	extra := ps.tables().fields[t]
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			ps.addFields(p, f.Type, extra)
		case name == "status":
			p.fields[name] = &constraint{min: math.MinInt64, max: math.MaxInt64} // a controller writes it
		case name != "" && name != "-":
			k := &constraint{of: ps.build(f.Type), min: math.MinInt64, max: math.MaxInt64, builtin: strings.HasPrefix(t.PkgPath(), "k8s.io/")}
			leaf := f.Type
			for leaf.Kind() == reflect.Pointer || leaf.Kind() == reflect.Slice {
				leaf = leaf.Elem()
			}
			if values := ps.tables().enums[leaf]; values != "" {
				// Only what is not a pointer gets its default when it is empty.
				k.enum, k.builtin = strings.Split(values, "|"), k.builtin && f.Type.Kind() != reflect.Pointer
			}
			p.fields[name] = k
			for _, tag := range []string{f.Tag.Get("schema"), extra["*"], extra[name], outer[name]} {
				for part := range strings.SplitSeq(tag, ",") {
					ps.addTag(p, name, part)
				}
			}
		}
	}
}

func (ps plans) addTag(p *plan, name, tag string) {
	k := p.fields[name]
	word, value, _ := strings.Cut(tag, "=")
	number, _ := strconv.ParseInt("0"+value, 10, 64)
	switch word {
	case "":
	case "required":
		k.required, p.required = true, append(p.required, name)
	case "choice":
		p.choices = append(p.choices, name)
	case "enum":
		k.enum = strings.Split(value, "|")
	case "min":
		k.min = number
	case "max":
		k.max = number
	case "since":
		k.since = int(number)
	case "unique":
		k.unique = &value
	case "templated":
		k.of = nil
	case "open":
		k.open = true
	case "format":
		if k.format = ps.formats[value]; k.format == nil {
			panic("validate: unknown format " + value)
		}
	default:
		panic("validate: unknown tag " + tag)
	}
}

// at follows a path as far as the plan knows fields. It returns the last field
// passed, and the plan reached.
func (p *plan) at(path tree.Path) (last *constraint, reached *plan) {
	for ; p != nil && len(path) > 0; path = path[1:] {
		if p.fields == nil {
			p = p.elem
		} else if k := p.fields[path[0]]; k != nil {
			last, p = k, k.of
		} else {
			break
		}
	}
	return last, p
}

// open reports whether the struct at path takes unknown fields.
func (p *plan) open(path tree.Path) bool {
	last, _ := p.at(path)
	return last != nil && last.open
}
