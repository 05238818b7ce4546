package tree

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/diag"
)

// Problem is one place where a tree does not fit the Go type it was decoded into.
type Problem struct {
	Node *Node
	// Unknown is true for a field that the type does not have, and false for a bad value.
	Unknown         bool
	Message, Remedy string
}

// Decode fills the value that into points to, by its json tags, strictly and with case.
// Unlike encoding/json it goes on after a mistake and knows where each one is.
//
// A null is an absent value. A *Node field takes the subtree as it is. Three more tags serve input models:
// a slice of structs with a `tree:"key"` field decodes from a Map, in order;
// a `tree:"source"` field receives the struct's own node; and a `tree:"scalar"`
// field receives a scalar written in place of the struct.
func Decode(n *Node, into any) []Problem {
	var d decoder
	if n != nil {
		d.value(n, reflect.ValueOf(into).Elem())
	}
	return d.problems
}

type decoder struct{ problems []Problem }

func (d *decoder) value(n *Node, v reflect.Value) {
	switch {
	case n.Kind == Invalid, n.Kind == Null:
	case v.Type() == nodeType:
		v.Set(reflect.ValueOf(n))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, v.Elem())
	case v.Kind() == reflect.Struct:
		d.structure(n, v)
	case v.Kind() == reflect.Map:
		d.mapping(n, v)
	case v.Kind() == reflect.Slice:
		d.slice(n, v)
	default:
		d.scalar(n, v)
	}
}

func (d *decoder) structure(n *Node, v reflect.Value) {
	l := layoutOf(v.Type())
	if l.custom {
		d.custom(n, v)
		return
	}
	if l.source != nil {
		v.FieldByIndex(l.source).Set(reflect.ValueOf(n))
	}
	if l.scalar != nil && n.Kind != Map {
		d.value(n, v.FieldByIndex(l.scalar))
		return
	}
	if !d.expect(n, Map) {
		return
	}
	for _, kid := range n.Kids {
		if f := l.byName[kid.Key]; f != nil {
			d.value(kid, v.FieldByIndex(f.index))
		} else if kid.Kind != Invalid {
			d.problems = append(d.problems, Problem{
				Node: kid, Unknown: true,
				Message: fmt.Sprintf("unknown field %q", kid.Key), Remedy: diag.Suggest(kid.Key, l.names()),
			})
		}
	}
}

func (d *decoder) custom(n *Node, v reflect.Value) {
	name := v.Type().Name()
	vast := name == "Quantity" && vastExponent.MatchString(n.Text)
	if !vast && v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(n.JSON()) == nil {
		return
	}
	switch name {
	case "Quantity":
		d.fail(n, n.Describe()+" is not a quantity", `write a number with an optional unit, such as "500m", "512Mi" or "2Gi"`)
	case "IntOrString":
		d.fail(n, "want a whole number or a string, got "+n.Describe(), "")
	case "Time", "MicroTime":
		d.fail(n, n.Describe()+" is not an RFC 3339 time", `write date, time and zone, such as "2030-01-31T18:00:00Z"`)
	case "Duration":
		d.fail(n, n.Describe()+" is not a duration", `use the units h, m and s, such as "90s" or "1h30m"`)
	default:
		d.fail(n, n.Describe()+" is not a valid "+name, "")
	}
}

func (d *decoder) mapping(n *Node, v reflect.Value) {
	if !d.expect(n, Map) {
		return
	}
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(n.Kids)))
	key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	for _, kid := range n.Kids {
		if kid.Kind == Null {
			continue
		}
		key.SetString(kid.Key)
		item.SetZero()
		d.value(kid, item)
		v.SetMapIndex(key, item)
	}
}

func (d *decoder) slice(n *Node, v reflect.Value) {
	elem := v.Type().Elem()
	if elem.Kind() == reflect.Uint8 {
		d.bytes(n, v)
		return
	}
	want, key := List, []int(nil)
	if elem.Kind() == reflect.Struct {
		key = layoutOf(elem).key
		if key != nil {
			want = Map
		}
	}
	if !d.expect(n, want) {
		return
	}
	kids := n.Kids
	if key != nil {
		kids = slices.DeleteFunc(slices.Clone(kids), func(kid *Node) bool { return kid.Kind == Null })
	}
	v.Set(reflect.MakeSlice(v.Type(), len(kids), len(kids)))
	for i, kid := range kids {
		if key != nil {
			v.Index(i).FieldByIndex(key).SetString(kid.Key)
		}
		d.value(kid, v.Index(i))
	}
}

func (d *decoder) bytes(n *Node, v reflect.Value) {
	if !d.expect(n, String) {
		return
	}
	data, err := base64.StdEncoding.DecodeString(n.Text)
	if err != nil {
		d.fail(n, "the value is not base64", "encode it with `base64 -w0`")
	}
	v.SetBytes(data)
}

func (d *decoder) scalar(n *Node, v reflect.Value) {
	switch {
	case v.Kind() == reflect.String:
		if d.expect(n, String) {
			v.SetString(n.Text)
		}
	case v.Kind() == reflect.Bool:
		if d.expect(n, Bool) {
			v.SetBool(n.Text == "true")
		}
	case v.CanInt():
		d.integer(n, v)
	case v.CanFloat():
		if n.Kind == Int || d.expect(n, Float) {
			f, _ := strconv.ParseFloat(n.Text, 64)
			v.SetFloat(f)
		}
	default:
		panic("tree: cannot decode into " + v.Type().String())
	}
}

func (d *decoder) integer(n *Node, v reflect.Value) {
	if n.Kind != Float && !d.expect(n, Int) {
		return
	}
	text := n.Text
	if n.Kind == Float {
		// kubectl sends 2.0 as 2.
		f, _ := strconv.ParseFloat(text, 64)
		if f != math.Trunc(f) {
			d.fail(n, "want a whole number, got "+text, "")
			return
		}
		text = strconv.FormatFloat(f, 'f', 0, 64)
	}
	i, err := strconv.ParseInt(text, 10, v.Type().Bits())
	if err != nil {
		d.fail(n, fmt.Sprintf("%s does not fit in %d bits", n.Text, v.Type().Bits()), "use a smaller number")
		return
	}
	v.SetInt(i)
}

func (d *decoder) expect(n *Node, want Kind) bool {
	if n.Kind != want {
		d.fail(n, fmt.Sprintf("want %s, got %s", want, n.Describe()), n.RemedyFor(want))
	}
	return n.Kind == want
}

func (d *decoder) fail(n *Node, message, remedy string) {
	d.problems = append(d.problems, Problem{Node: n, Message: message, Remedy: remedy})
}
