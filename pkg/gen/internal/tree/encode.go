package tree

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
)

// Encode turns a Go value into a tree by its json tags, in field order, with map keys sorted.
//
// It leaves out what a manifest should not say: nulls, optional zero values, and
// structs with nothing in them. A pointer to an empty struct is kept, as in `emptyDir: {}`.
func Encode(value any) *Node {
	n := &Node{}
	n.encode(reflect.ValueOf(value))
	return n
}

// encode gives n the value of v. It keeps n's key and parent.
func (n *Node) encode(v reflect.Value) {
	if v.Type() == nodeType {
		n.copyOf(v.Interface().(*Node))
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			n.encode(v.Elem())
		}
	case reflect.Struct:
		n.encodeStruct(v)
	case reflect.Map:
		n.encodeMap(v)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			n.Kind, n.Text = String, base64.StdEncoding.EncodeToString(v.Bytes())
			return
		}
		for i, kid := range n.makeKids(List, v.Len()) {
			kid.Key = strconv.Itoa(i)
			kid.encode(v.Index(i))
		}
	case reflect.String:
		n.Kind, n.Text = String, v.String()
	case reflect.Bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(v.Bool())
	case reflect.Float32, reflect.Float64:
		n.Kind, n.Text = Float, strconv.FormatFloat(v.Float(), 'g', -1, 64)
	default:
		n.Kind, n.Text = Int, strconv.FormatInt(v.Int(), 10)
	}
}

// makeKids gives n that many empty children. They share one allocation, since allocating is most of Encode's work.
func (n *Node) makeKids(kind Kind, count int) []*Node {
	nodes := make([]Node, count)
	n.Kind, n.Kids = kind, make([]*Node, count)
	for i := range nodes {
		nodes[i].Parent, n.Kids[i] = n, &nodes[i]
	}
	return n.Kids
}

func (n *Node) encodeMap(v reflect.Value) {
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	entries := v.MapRange()
	for _, kid := range n.makeKids(Map, v.Len()) {
		entries.Next()
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		kid.Key = key.String()
		kid.encode(value)
	}
	slices.SortFunc(n.Kids, func(a, b *Node) int { return cmp.Compare(a.Key, b.Key) })
}

func (n *Node) encodeStruct(v reflect.Value) {
	l := layoutOf(v.Type())
	if l.custom {
		n.encodeCustom(v)
		return
	}
	present := make([]*field, 0, 48) // This stays on the stack.
	for i := range l.fields {
		if f := &l.fields[i]; !omitted(v.FieldByIndex(f.index), f.optional) {
			present = append(present, f)
		}
	}
	kept := n.makeKids(Map, len(present))[:0]
	for i, f := range present {
		kid, value := n.Kids[i], v.FieldByIndex(f.index)
		kid.Key = f.name
		kid.encode(value)
		isEmptyStruct := value.Kind() == reflect.Struct && kid.Kind == Map && len(kid.Kids) == 0
		if kid.Kind != Null && !isEmptyStruct {
			kept = append(kept, kid)
		}
	}
	n.Kids = kept
}

func omitted(v reflect.Value, optional bool) bool {
	switch v.Kind() {
	case reflect.Map, reflect.Slice:
		return v.IsNil() || optional && v.Len() == 0
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	default:
		return optional && v.IsZero()
	}
}

// encodeCustom reads back the JSON of a type that spells itself.
func (n *Node) encodeCustom(v reflect.Value) {
	data, err := v.Interface().(json.Marshaler).MarshalJSON()
	if err != nil {
		panic("tree: " + err.Error())
	}
	text := string(data)
	if unquoted, err := strconv.Unquote(text); err == nil {
		n.Kind, n.Text = String, unquoted
	} else if _, err := strconv.Atoi(text); err == nil {
		n.Kind, n.Text = Int, text
	} else if docs, _ := ParseYAML("", data); len(docs) > 0 {
		n.copyOf(docs[0])
	}
}

// Clone returns a deep copy of n that has no parent.
func (n *Node) Clone() *Node {
	clone := &Node{}
	if n != nil {
		clone.Key = n.Key
		clone.copyOf(n)
	}
	return clone
}

// copyOf gives n the value and the position of another node, which may be nil.
func (n *Node) copyOf(other *Node) {
	if other == nil {
		return
	}
	n.Kind, n.Text, n.Pos = other.Kind, other.Text, other.Pos
	if len(other.Kids) == 0 {
		return
	}
	for i, kid := range n.makeKids(other.Kind, len(other.Kids)) {
		kid.Key = other.Kids[i].Key
		if other.Kind == List {
			kid.Key = strconv.Itoa(i)
		}
		kid.copyOf(other.Kids[i])
	}
}
